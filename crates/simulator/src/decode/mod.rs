//! The syntax tree to a [`Module`]: names become numbers, and instructions become [`Op`]s.
//!
//! [`Op`]: crate::program::Op

mod arithmetic;
mod calls;
mod compare;
mod control;
mod function;
mod hopper;
mod layout;
mod memory;
mod operands;
mod tensor;
mod vectors;
mod wmma;

use crate::arguments::Number;
use crate::error::{Error, PtxError};
use crate::finding::Location;
use crate::interface::{self, Interface};
use crate::limits;
use crate::memory::{DESCRIPTOR_REACH, FUNCTION_BASE, MAX_SHARED_VARIABLES, Memory, Owner, Region};
use crate::names;
use crate::program::{LANES, Module, Reg, Row, SharedVariable, Site};
use crate::ptx::{self, File, Operand, Position, Space, Variable};
use kernel_abi::header::{Header, Static};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// What all the functions of a module share while they are decoded.
struct Tables<'a> {
    /// The address of every variable and function outside a stack frame.
    symbols: FxHashMap<&'a str, u64>,
    /// Shared variables, by the function that declares them and their name.
    inner_shared: FxHashMap<(&'a str, &'a str), u64>,
    shared_variables: usize,
    constants: Vec<Row>,
    constant_numbers: FxHashMap<u64, Reg>,
    sites: Vec<Location>,
    site_numbers: FxHashMap<Location, Site>,
}

impl Tables<'_> {
    fn constant(&mut self, value: u64) -> Reg {
        *self.constant_numbers.entry(value).or_insert_with(|| {
            self.constants.push([value; LANES]);
            Reg::constant(self.constants.len() as u32 - 1)
        })
    }

    fn site(&mut self, location: Location) -> Site {
        *self.site_numbers.entry(location).or_insert_with_key(|location| {
            self.sites.push(location.clone());
            self.sites.len() as Site - 1
        })
    }
}

impl Module {
    /// Parses and decodes `text`, and allocates its global variables in `memory`.
    pub fn load(text: &str, memory: &mut Memory) -> Result<Self, Error> {
        let file = ptx::parse(text)?;
        let mut module = Self {
            interface: Interface::of(&file, text),
            functions: Vec::new(),
            constants: Vec::new(),
            sites: Vec::new(),
            shared: Vec::new(),
            globals: Vec::new(),
            has_constants: file.variables.iter().any(|variable| variable.space == Space::Const),
        };
        module.decode(&file, memory).inspect_err(|_| module.unload(memory))?;
        module.learn_shapes(&Header::parse(text));
        Ok(module)
    }

    /// Statics are told apart by name and size. Two that differ only in shape, or in type, get none.
    fn learn_shapes(&mut self, header: &Header) {
        for variable in &mut self.shared {
            let alike = header.shared.iter().filter(|declared| {
                declared.name == variable.name && Some(declared.bytes) == variable.bytes
            });
            let mut numbers = alike.clone().map(|declared| Number::within(&declared.ty));
            let first = numbers.next().flatten();
            variable.number = first.filter(|_| numbers.all(|other| other == first));
            let mut shapes: BTreeSet<Vec<u64>> = alike.map(Static::shape).collect();
            variable.shape = shapes.pop_first().filter(|_| shapes.is_empty()).unwrap_or_default();
        }
    }

    fn decode(&mut self, file: &File, memory: &mut Memory) -> Result<(), Error> {
        let mut tables = Tables {
            symbols: FxHashMap::default(),
            inner_shared: FxHashMap::default(),
            shared_variables: 0,
            constants: Vec::new(),
            constant_numbers: FxHashMap::default(),
            sites: vec![Location { file: Location::PTX.into(), line: 0 }],
            site_numbers: FxHashMap::default(),
        };
        assert_eq!(tables.constant(0), Reg::ZERO);

        // A definition takes the place of an earlier declaration.
        let mut functions: Vec<&ptx::Function> = Vec::new();
        for function in &file.functions {
            let next = FUNCTION_BASE + functions.len() as u64;
            match *tables.symbols.entry(function.name).or_insert(next) {
                address if address == next => functions.push(function),
                address if function.body.is_some() => {
                    functions[(address - FUNCTION_BASE) as usize] = function
                }
                _ => {}
            }
        }
        self.place_shared(file, &mut tables)?;
        let globals: Vec<_> =
            file.variables.iter().filter(|variable| variable.space != Space::Shared).collect();
        for variable in &globals {
            let name = names::of_variable(variable.name);
            let owner = match variable.space {
                Space::Const => Owner::Constant { name, awaits_host: false },
                _ => Owner::Module { name },
            };
            let address = memory.alloc_for(variable.bytes, owner)?;
            tables.symbols.insert(variable.name, address);
            self.globals.push((variable.name.to_owned(), address));
        }
        let statics: FxHashSet<_> =
            self.interface.statics.iter().map(|found| &*found.name).collect();
        for (variable, (_, address)) in globals.iter().zip(&self.globals) {
            memory.fill(*address, variable.bytes as usize, 0);
            let initial = initial_bytes(variable, &tables)?;
            memory.write(*address, &initial);
            let can_be_filled = statics.contains(variable.name);
            memory
                .set_awaits_host(*address, can_be_filled && initial.iter().all(|byte| *byte == 0));
        }
        let kernels: FxHashMap<_, _> =
            self.interface.kernels.iter().map(|kernel| (&*kernel.name, kernel)).collect();
        for function in functions {
            let kernel = kernels.get(function.name).copied();
            self.functions.push(function::decode(function, kernel, file, &mut tables)?);
        }
        (self.constants, self.sites) = (tables.constants, tables.sites);
        Ok(())
    }

    fn place_shared<'a>(
        &mut self,
        file: &File<'a>,
        tables: &mut Tables<'a>,
    ) -> Result<(), PtxError> {
        // Every `.extern .shared` names the same memory.
        let dynamic = SharedVariable {
            name: "dynamic shared memory".into(),
            owner: String::new(),
            bytes: None,
            align: 16,
            start: 0,
            shape: Vec::new(),
            number: None,
        };
        self.shared.push(dynamic);
        let (mut declared, mut dynamic_align) = (Vec::new(), 16);
        for (owner, variable) in interface::shared_variables(file) {
            let id = if variable.is_extern { 0 } else { self.shared.len() };
            if id >= MAX_SHARED_VARIABLES {
                return Err(variable.at.error(format!(
                    "there are more than {MAX_SHARED_VARIABLES} shared variables"
                )));
            }
            if !variable.is_extern {
                let (name, owner) = (names::of_variable(variable.name), owner.to_owned());
                self.shared.push(SharedVariable {
                    name,
                    owner,
                    bytes: Some(variable.bytes),
                    align: variable.align,
                    start: 0,
                    shape: Vec::new(),
                    number: None,
                });
            }
            dynamic_align = dynamic_align.max(if variable.is_extern { variable.align } else { 1 });
            declared.push((id, owner, variable));
        }
        if file.target == "sm_90a" {
            self.stagger_shared(dynamic_align);
        }
        tables.shared_variables = self.shared.len();
        for (id, owner, variable) in declared {
            let address = Region::Shared(id as u32).base() + self.shared[id].start;
            match owner == variable.name {
                true => tables.symbols.insert(owner, address),
                false => tables.inner_shared.insert((owner, variable.name), address),
            };
        }
        Ok(())
    }

    /// A `wgmma` descriptor keeps only an address's low bits. So that those say which variable is
    /// meant, each starts in its window where it would in a block's shared memory.
    fn stagger_shared(&mut self, dynamic_align: u64) {
        let kernels = &self.interface.kernels;
        let mut ends = vec![u64::from(limits::HOPPER.reserved_shared_bytes); kernels.len()];
        for variable in &mut self.shared[1..] {
            let users =
                || (0..kernels.len()).filter(|i| kernels[*i].reaches.contains(&variable.owner));
            let start =
                users().map(|i| ends[i]).max().unwrap_or(0).next_multiple_of(variable.align);
            users().for_each(|i| ends[i] = start + variable.bytes.unwrap_or(0));
            variable.start = start % DESCRIPTOR_REACH;
        }
        let end = ends.into_iter().max().unwrap_or(0);
        self.shared[0].start = end.next_multiple_of(dynamic_align) % DESCRIPTOR_REACH;
    }
}

fn initial_bytes(variable: &Variable, tables: &Tables) -> Result<Vec<u8>, PtxError> {
    let mut bytes = Vec::new();
    for initial in &variable.initial {
        let value = match &initial.value {
            Operand::Name(name, offset) => {
                let address =
                    tables.symbols.get(name).ok_or_else(|| undeclared(name, variable.at))?;
                address.wrapping_add_signed(*offset)
            }
            Operand::Expression => {
                return Err(variable
                    .at
                    .error("the simulator does not support constant expressions"));
            }
            other => operands::literal(other, variable.ty)
                .ok_or_else(|| variable.at.error("an initial value must be a number or a name"))?,
        };
        let value = u128::from((value & initial.mask).unbounded_shr(initial.mask.trailing_zeros()));
        bytes.extend(&value.to_le_bytes()[..variable.element_bytes as usize]);
    }
    Ok(bytes)
}

fn undeclared(name: &str, at: Position) -> PtxError {
    at.error(format!("`{name}` is not declared"))
}
