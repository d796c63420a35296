//! One function: its scopes, registers, stack frame and labels.

use super::{Tables, layout};
use crate::alu::{Alu, Modifiers};
use crate::error::{Error, PtxError};
use crate::finding::Location;
use crate::interface::Kernel;
use crate::limits;
use crate::memory::PARAM_BASE;
use crate::program::{Function, Instruction, Op, Reg, Site, Slot, SystemCall};
use crate::ptx::{self, File, Operand, Position, Space, Statement, Variable};
use rustc_hash::FxHashMap;

/// Why an instruction was not decoded.
pub(super) enum Fault {
    Malformed(PtxError),
    Unsupported,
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
    Register { reg: Reg, bytes: u64 },
    Frame(Slot),
    Address(u64),
}

#[derive(Default)]
pub(super) struct Scope<'a> {
    pub symbols: FxHashMap<&'a str, Symbol>,
    /// `%r<12>`: how many, and their size. Each gets a register when it is first used.
    pub families: FxHashMap<&'a str, (u64, u64)>,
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
    name: &'a str,
    site: Site,
    frame_top: usize,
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
            if variable.space != Space::Param {
                self.unsupported(format!(".reg {} as a parameter", variable.name));
            }
            let slot = self.reserve(variable)?;
            let symbol = match source.is_entry {
                true => Symbol::Address(PARAM_BASE + slot.offset as u64),
                false => Symbol::Frame(slot),
            };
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
                Statement::Loc(number, line) => {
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
                        Err(Fault::Malformed(error)) => return Err(error),
                    }
                }
            }
        }
        self.guard = None;
        self.emit(Op::Return);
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
                self.scopes[innermost].families.insert(variable.name, (count, variable.bytes));
                return Ok(());
            }
            (Space::Reg, None) => Symbol::Register { reg: self.temporary(), bytes: variable.bytes },
            (Space::Local | Space::Param, _) => Symbol::Frame(self.reserve(variable)?),
            (Space::Shared, _) => match self.tables.inner_shared.get(&(self.name, variable.name)) {
                Some(address) => Symbol::Address(*address),
                None => {
                    return Err(variable.at.error("a variable cannot have its function's name"));
                }
            },
            (Space::Global | Space::Const, _) => {
                return Err(variable.at.error("declare this outside the function"));
            }
        };
        self.scopes[innermost].symbols.insert(variable.name, symbol);
        Ok(())
    }

    fn reserve(&mut self, variable: &Variable) -> Result<Slot, PtxError> {
        let offset = self.frame_top.next_multiple_of(variable.align as usize);
        if offset as u64 + variable.bytes > limits::LOCAL_BYTES as u64 {
            let message = format!(
                "`{}` does not fit in a thread's {} bytes of stack",
                variable.name,
                limits::LOCAL_BYTES
            );
            return Err(variable.at.error(message));
        }
        self.frame_top = offset + variable.bytes as usize;
        self.function.frame_bytes = self.function.frame_bytes.max(self.frame_top);
        self.function.frame_align = self.function.frame_align.max(variable.align as usize);
        Ok(Slot { offset, bytes: variable.bytes as usize })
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
        let operands = &instruction.operands[..];
        match name {
            "ld" | "ldu" | "st" | "atom" | "red" | "fence" | "membar" => {
                self.memory(name, modifiers, operands)?
            }
            "bra" | "brx" | "call" | "ret" | "exit" | "trap" | "nanosleep" => {
                self.control(name, modifiers, operands)?
            }
            "bar" | "barrier" | "shfl" | "vote" | "match" | "redux" => {
                self.collective(name, modifiers, operands)?
            }
            "mma" | "ldmatrix" | "cp" => self.tensor(name, modifiers, operands)?,
            _ => self.arithmetic(name, modifiers, operands)?,
        }
        if modifiers.0.is_empty() { Ok(()) } else { Err(Fault::Unsupported) }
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
