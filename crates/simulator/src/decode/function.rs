//! One function: its scopes, registers, stack frame and labels.

use super::calls::Passed;
use super::{Tables, layout};
use crate::alu::{Alu, Modifiers};
use crate::error::{Error, PtxError};
use crate::finding::Location;
use crate::interface::Kernel;
use crate::limits;
use crate::memory::PARAM_BASE;
use crate::program::{Function, Instruction, Op, Reg, Site, Slot, SystemCall};
use crate::ptx::{self, File, Loc, Operand, Position, Space, Statement, Variable};
use rustc_hash::FxHashMap;
use std::borrow::Cow;

/// Why an instruction was not decoded.
pub(super) enum Fault {
    Malformed(PtxError),
    Unsupported,
    /// The instruction is supported, but not with this operand.
    UnsupportedOperand(String),
}

impl Fault {
    pub fn of_an_expression() -> Self {
        Self::UnsupportedOperand("(an expression)".into())
    }
}

impl From<PtxError> for Fault {
    fn from(error: PtxError) -> Self {
        Self::Malformed(error)
    }
}

pub(super) type Decoded<T = ()> = Result<T, Fault>;

/// What a name stands for inside a function.
#[derive(Clone, Copy)]
pub(super) enum Symbol {
    Register {
        reg: Reg,
        bytes: u64,
    },
    /// Its elements are neighbouring registers.
    Vector {
        first: Reg,
        len: usize,
        element_bytes: u64,
    },
    Frame(Slot),
    Address(u64),
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub symbols: FxHashMap<&'a str, Symbol>,
    /// `%r<12>`: how many, the size of an element, and the elements in each. Each gets a register when
    /// it is first used.
    pub families: FxHashMap<&'a str, (u64, u64, usize)>,
    pub labels: FxHashMap<&'a str, u32>,
    pub tables: FxHashMap<&'a str, Vec<&'a str>>,
    /// The frame's size when the scope opened; a closed scope's variables give their place up.
    frame_start: usize,
}

pub(super) struct Decoder<'t, 'a> {
    pub tables: &'t mut Tables<'a>,
    pub function: Function,
    pub scopes: Vec<Scope<'a>>,
    /// The position, guard and last type word of the instruction in hand.
    pub at: Position,
    pub guard: Option<(Reg, bool)>,
    pub literal_type: &'a str,
    pub carry: Option<Reg>,
    pub frame_top: usize,
    pub results_in_registers: Vec<Passed>,
    has_vectors: bool,
    name: &'a str,
    site: Site,
    /// Where each label stands in the code.
    label_positions: Vec<u32>,
}

pub(super) fn decode<'a>(
    source: &ptx::Function<'a>,
    kernel: Option<&Kernel>,
    file: &File,
    tables: &mut Tables<'a>,
) -> Result<Function, PtxError> {
    let function =
        Function { name: source.name.to_owned(), frame_align: 16, ..Function::default() };
    let mut decoder = Decoder {
        tables,
        function,
        scopes: vec![Scope::default()],
        at: source.at,
        guard: None,
        literal_type: "",
        carry: None,
        name: source.name,
        site: 0,
        frame_top: 0,
        results_in_registers: Vec::new(),
        has_vectors: false,
        label_positions: Vec::new(),
    };
    decoder.signature(source)?;
    match &source.body {
        Some(body) => decoder.body(body, kernel, file)?,
        None => decoder.external(source),
    }
    Ok(decoder.function)
}

impl<'a> Decoder<'_, 'a> {
    fn signature(&mut self, source: &ptx::Function<'a>) -> Result<(), PtxError> {
        for (variable, is_result) in source
            .results
            .iter()
            .map(|v| (v, true))
            .chain(source.parameters.iter().map(|v| (v, false)))
        {
            let slot = self.reserve_variable(variable)?;
            let symbol = match (source.is_entry, variable.space) {
                (true, _) => Symbol::Address(PARAM_BASE + slot.offset as u64),
                (false, Space::Reg) => self.register_for(variable),
                (false, _) => Symbol::Frame(slot),
            };
            match (Passed::of(symbol, slot), is_result) {
                (Some(passed), true) => self.results_in_registers.push(passed),
                (Some(passed), false) => self.pass(&[passed], Op::Load),
                (None, _) if variable.space == Space::Reg => {
                    self.unsupported(format!(".reg .{} as a parameter", variable.ty))
                }
                (None, _) => {}
            }
            self.scopes[0].symbols.insert(variable.name, symbol);
            if is_result { &mut self.function.results } else { &mut self.function.parameters }
                .push(slot);
        }
        if source.is_entry {
            (self.frame_top, self.function.frame_bytes) = (0, 0);
        }
        Ok(())
    }

    fn external(&mut self, source: &ptx::Function) {
        self.function.system_call = match (source.name, source.parameters.len()) {
            ("vprintf", 2) => Some(SystemCall::Print),
            ("malloc", 1) => Some(SystemCall::Malloc),
            ("free", 1) => Some(SystemCall::Free),
            ("__assertfail", 5) => Some(SystemCall::AssertFail),
            (name, _) => return self.unsupported(format!("call {name}")),
        };
    }

    fn body(
        &mut self,
        body: &[Statement<'a>],
        kernel: Option<&Kernel>,
        file: &File,
    ) -> Result<(), PtxError> {
        // Without line tables the PTX is the source. With them, code that has no line is a library's.
        let has_lines = !file.files.is_empty();
        self.site = kernel.map_or(0, |kernel| self.tables.site(kernel.location.clone()));
        let (mut own_file, mut places) = (None, FxHashMap::<Loc, Loc>::default());
        self.open_scope(body);
        for (i, statement) in body.iter().enumerate() {
            match statement {
                Statement::Open => self.open_scope(&body[i + 1..]),
                Statement::Close => {
                    self.frame_top = self.scopes.pop().map_or(0, |scope| scope.frame_start)
                }
                Statement::Declare(variable) => self.declare(variable)?,
                Statement::BranchTargets(..) => {}
                Statement::Label(name) => {
                    let label = self.label(name)?;
                    self.label_positions[label as usize] = self.function.code.len() as u32;
                }
                Statement::Loc(loc, call) => {
                    // What a header's function does is blamed on the line that calls it.
                    let is_own = *own_file.get_or_insert(loc[0]) == loc[0];
                    let call = call.filter(|_| !is_own);
                    let place = call.map_or(*loc, |call| *places.get(&call).unwrap_or(&call));
                    places.insert(*loc, place);
                    let [number, line, _] = &place;
                    if let Some(path) = file.files.get(number).filter(|_| *line != 0) {
                        self.site = self.tables.site(Location { file: path.clone(), line: *line });
                    }
                }
                Statement::Instruction(instruction) => {
                    if !has_lines {
                        self.site = self.tables.site(Location {
                            file: Location::PTX.into(),
                            line: instruction.at.line,
                        });
                    }
                    match self.instruction(instruction) {
                        Ok(()) => {}
                        Err(Fault::Unsupported) => self.unsupported(instruction.opcode.to_owned()),
                        Err(Fault::UnsupportedOperand(operand)) => {
                            self.unsupported(format!("{} … {operand}", instruction.opcode))
                        }
                        Err(Fault::Malformed(error)) => return Err(error),
                    }
                }
            }
        }
        self.guard = None;
        self.emit_return();
        if self.function.registers > limits::REGISTERS {
            return Err(self.at.error(format!(
                "`{}` uses more than {} registers",
                self.name,
                limits::REGISTERS
            )));
        }
        self.function.code =
            layout::arrange(std::mem::take(&mut self.function.code), &self.label_positions);
        Ok(())
    }

    /// Opens the scope that `statements` start in. Its labels can be used before they appear.
    fn open_scope(&mut self, statements: &[Statement<'a>]) {
        let mut scope = Scope { frame_start: self.frame_top, ..Scope::default() };
        let mut depth = 0;
        for statement in statements {
            match statement {
                Statement::Open => depth += 1,
                Statement::Close if depth == 0 => break,
                Statement::Close => depth -= 1,
                Statement::Label(name) if depth == 0 => {
                    scope.labels.insert(name, self.label_positions.len() as u32);
                    self.label_positions.push(0);
                }
                Statement::BranchTargets(name, targets) if depth == 0 => {
                    drop(scope.tables.insert(name, targets.clone()))
                }
                _ => {}
            }
        }
        self.scopes.push(scope);
    }

    fn declare(&mut self, variable: &Variable<'a>) -> Result<(), PtxError> {
        let innermost = self.scopes.len() - 1;
        let symbol = match (variable.space, variable.family) {
            (Space::Reg, Some(count)) => {
                let family = (count, variable.element_bytes, self.elements_of(variable));
                self.scopes[innermost].families.insert(variable.name, family);
                return Ok(());
            }
            (Space::Reg, None) => self.register_for(variable),
            (Space::Local | Space::Param, _) => Symbol::Frame(self.reserve_variable(variable)?),
            (Space::Shared, _) => match self.tables.inner_shared.get(&(self.name, variable.name)) {
                Some(address) => Symbol::Address(*address),
                None => {
                    return Err(variable.at.error("a variable cannot have its function's name"));
                }
            },
            (Space::Global | Space::Const, _) => {
                self.at = variable.at;
                self.unsupported(format!("{} as a static inside a function", variable.name));
                Symbol::Address(0)
            }
        };
        self.scopes[innermost].symbols.insert(variable.name, symbol);
        Ok(())
    }

    fn elements_of(&mut self, variable: &Variable) -> usize {
        let len = (variable.bytes / variable.element_bytes).min(8) as usize;
        self.has_vectors |= len > 1;
        len
    }

    fn register_for(&mut self, variable: &Variable) -> Symbol {
        let len = self.elements_of(variable);
        self.new_register(variable.element_bytes, len)
    }

    fn reserve_variable(&mut self, variable: &Variable) -> Result<Slot, PtxError> {
        self.reserve(&format!("`{}`", variable.name), variable.bytes, variable.align, variable.at)
    }

    /// Room in the stack frame.
    pub fn reserve(
        &mut self,
        what: &str,
        bytes: u64,
        align: u64,
        at: Position,
    ) -> Result<Slot, PtxError> {
        let offset = self.frame_top.next_multiple_of(align as usize);
        if offset as u64 + bytes > limits::LOCAL_BYTES as u64 {
            let limit = limits::LOCAL_BYTES;
            return Err(
                at.error(format!("{what} does not fit in a thread's {limit} bytes of stack"))
            );
        }
        self.frame_top = offset + bytes as usize;
        self.function.frame_bytes = self.function.frame_bytes.max(self.frame_top);
        self.function.frame_align = self.function.frame_align.max(align as usize);
        Ok(Slot { offset, bytes: bytes as usize })
    }

    fn instruction(&mut self, instruction: &ptx::Instruction<'a>) -> Decoded {
        (self.at, self.guard) = (instruction.at, None);
        self.guard = match &instruction.guard {
            Some(Operand::Not(name)) => Some((self.register(name)?, false)),
            Some(other) => Some((self.destination(other)?, true)),
            None => None,
        };
        let mut words = instruction.opcode.split('.');
        let name = words.next().unwrap_or_default();
        let modifiers = &mut Modifiers(words.collect());
        self.literal_type = modifiers.0.last().copied().unwrap_or_default();
        let mut operands = Cow::Borrowed(&instruction.operands[..]);
        if self.has_vectors {
            operands = operands.iter().map(|operand| self.spell_out(operand)).collect();
        }
        // There are no caches, so a policy for them, which is the last operand, changes nothing.
        let hints = usize::from(modifiers.take("L2::cache_hint"));
        let operands = &operands[..operands.len().saturating_sub(hints)];
        let decoded = match name {
            "ld" | "ldu" | "st" | "atom" | "red" | "fence" | "membar" => {
                self.memory(name, modifiers, operands)
            }
            "bra" | "brx" | "call" | "ret" | "exit" | "trap" | "nanosleep" => {
                self.control(name, modifiers, operands)
            }
            "bar" | "barrier" | "shfl" | "vote" | "match" | "redux" | "elect" => {
                self.collective(name, modifiers, operands)
            }
            "mma" | "ldmatrix" | "stmatrix" | "cp" => self.tensor(name, modifiers, operands),
            "wmma" => self.wmma(modifiers, operands),
            "wgmma" => self.wgmma(modifiers, operands),
            "mbarrier" => self.mbarrier(modifiers, operands),
            "mapa" => self.mapa(modifiers, operands),
            "setp" => self.setp(modifiers, operands),
            "set" => self.set(modifiers, operands),
            "slct" => self.slct(modifiers, operands),
            // These are about speed alone, and launches never overlap here.
            "prefetch" | "prefetchu" | "createpolicy" | "setmaxnreg" | "griddepcontrol" => {
                return Ok(());
            }
            _ => self.arithmetic(name, modifiers, operands),
        };
        // A word that is not understood may be why the operands do not fit.
        if modifiers.0.is_empty() { decoded } else { Err(Fault::Unsupported) }
    }

    fn unsupported(&mut self, instruction: String) {
        let location = Some(self.tables.sites[self.site as usize].clone())
            .filter(|at| at.file != Location::PTX);
        self.function.unsupported.get_or_insert(Error::Unsupported {
            instruction,
            ptx_line: self.at.line,
            location,
        });
    }

    pub fn temporary(&mut self) -> Reg {
        self.function.registers += 1;
        Reg(self.function.registers as u32 - 1)
    }

    pub fn emit(&mut self, op: Op) {
        self.function.code.push(Instruction { op, guard: self.guard, site: self.site });
    }

    pub fn emit_alu(&mut self, to: Reg, alu: Alu, sources: &[Reg]) {
        let from = std::array::from_fn(|i| sources.get(i).copied().unwrap_or(Reg::ZERO));
        self.emit(Op::Alu { to, from, alu });
    }

    /// Emits `alu` into a new register.
    pub fn compute(&mut self, alu: Alu, sources: &[Reg]) -> Reg {
        let to = self.temporary();
        self.emit_alu(to, alu, sources);
        to
    }
}
