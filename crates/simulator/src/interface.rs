//! What a module offers and needs: enough to check a launch, whoever then runs it.

use crate::error::{Error, PtxError};
use crate::finding::Location;
use crate::occupancy::Multiprocessor;
use crate::ptx::{self, File, Function, Operand, Space, Statement, Variable};
use crate::shape::Dim3;
use crate::{limits, names};
use kernel_abi::contract::Clause;
use kernel_abi::header::{self, Header, Passing};
use kernel_abi::layout::Layout;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

#[derive(Debug, Clone)]
pub struct Interface {
    /// The PTX version, such as `(6, 3)`.
    pub version: (u32, u32),
    /// The oldest architecture that runs it, such as `sm_70`.
    pub target: String,
    /// Source paths by their `.file` numbers.
    pub files: BTreeMap<u32, String>,
    pub kernels: Vec<Kernel>,
    /// The variables in constant or global memory that the host can fill, each as a value.
    pub statics: Vec<RustParameter>,
    /// Whether the module holds a [`PanicRecord`](crate::PanicRecord).
    pub can_panic: bool,
}

#[derive(Debug, Clone)]
pub struct Kernel {
    pub name: String,
    pub location: Location,
    pub parameters: Vec<Parameter>,
    /// The Rust signature, where `kernel-builder` made the module.
    pub signature: Option<Vec<RustParameter>>,
    /// Each type within that signature that has no `repr(C)`, after its parameter's line.
    pub loose_types: Vec<(u32, String)>,
    /// What a launch must meet, if it is a safe kernel.
    pub contract: Option<Vec<Clause>>,
    /// The size of the shared statics that it uses.
    pub shared_bytes: u64,
    pub max_threads: Option<u64>,
    /// The blocks in each of its clusters, which is 1 unless it asks for them.
    pub cluster: Dim3,
    /// Whether its module is built for `sm_90` or later.
    pub(crate) is_for_hopper: bool,
    /// Whether it calls functions of its own module, and so needs a stack of unknown depth.
    pub makes_calls: bool,
    /// The functions and variables that it can reach.
    pub(crate) reaches: FxHashSet<String>,
}

/// One `.param` of a kernel.
#[derive(Debug, Clone)]
pub struct Parameter {
    pub name: String,
    /// A PTX type such as `u64`.
    pub ty: String,
    pub bytes: u64,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct RustParameter {
    pub name: String,
    /// Whether it takes a buffer, as a slice or a pointer, and not a value.
    pub is_buffer: bool,
    /// A slice takes two `.param`s: a pointer and a length.
    pub is_slice: bool,
    pub is_writable: bool,
    /// The value's type, or the type of the buffer's elements.
    pub element: String,
    pub element_bytes: u64,
    /// That type's fields, unless it is a number or an array of them.
    pub layout: Option<Layout>,
}

impl RustParameter {
    /// Without a header, a variable is only so many bytes.
    fn of_static(variable: &Variable, header: &Header) -> Self {
        let in_rust = header.constants.iter().find(|constant| constant.name == variable.name);
        let element =
            in_rust.map_or(format!("{} bytes", variable.bytes), |constant| constant.ty.clone());
        let (name, passing) = (variable.name.into(), Passing::Value);
        Self::of(
            &header::Parameter { name, passing, element, element_bytes: variable.bytes },
            header,
        )
    }

    fn of(parameter: &header::Parameter, header: &Header) -> Self {
        let layout = header.type_named(&parameter.element).map(|ty| ty.layout.clone());
        let passing = parameter.passing;
        Self {
            name: parameter.name.clone(),
            is_buffer: passing != Passing::Value,
            is_slice: matches!(passing, Passing::Slice { .. }),
            is_writable: matches!(
                passing,
                Passing::Slice { writable: true } | Passing::Pointer { writable: true }
            ),
            element: parameter.element.clone(),
            element_bytes: parameter.element_bytes,
            layout: layout.filter(|layout| layout.bytes() == parameter.element_bytes),
        }
    }

    /// Such as `&[f32]` or `*mut u8`.
    pub fn rust_type(&self) -> String {
        let element = &self.element;
        match (self.is_slice, self.is_buffer, self.is_writable) {
            (true, ..) => format!("&[{element}]"),
            (_, true, true) => format!("*mut {element}"),
            (_, true, false) => format!("*const {element}"),
            _ => element.clone(),
        }
    }
}

impl Interface {
    pub fn parse(text: &str) -> Result<Self, PtxError> {
        Ok(Self::of(&ptx::parse(text)?, text))
    }

    pub(crate) fn of(file: &File, text: &str) -> Self {
        let header = Header::parse(text);
        let uses = uses(file);
        let entries =
            file.functions.iter().filter(|function| function.is_entry && function.body.is_some());
        let in_rust: FxHashMap<_, _> =
            header.kernels.iter().map(|kernel| (&*kernel.name, kernel)).collect();
        let helpers = file.functions.iter().filter(|other| !other.is_entry && other.body.is_some());
        let helpers: FxHashSet<&str> = helpers.map(|helper| helper.name).collect();
        let mut shared: FxHashMap<&str, Vec<_>> = FxHashMap::default();
        for (position, (owner, variable)) in shared_variables(file).enumerate() {
            shared.entry(owner).or_default().push((position, variable));
        }
        let kernel = |function: &Function| {
            let reaches = reachable(function.name, &uses);
            let mut used: Vec<_> =
                reaches.iter().filter_map(|name| shared.get(&**name)).flatten().collect();
            used.sort_by_key(|(position, _)| position);
            let in_rust = in_rust.get(function.name);
            let location =
                in_rust.map(|kernel| Location { file: kernel.file.clone(), line: kernel.line });
            let signature = in_rust.map(|kernel| {
                kernel.parameters.iter().map(|p| RustParameter::of(p, &header)).collect()
            });
            let in_ptx = Location { file: Location::PTX.into(), line: function.at.line };
            let parameter =
                |p: &Variable| Parameter { name: p.name.into(), ty: p.ty.into(), bytes: p.bytes };
            let side = |axis: usize| {
                function
                    .cluster
                    .get(axis)
                    .map_or(1, |side| (*side).clamp(1, u32::MAX.into()) as u32)
            };
            let architecture =
                file.target.trim_matches(|c: char| !c.is_ascii_digit()).parse::<u32>();
            Kernel {
                name: function.name.into(),
                location: location.or_else(|| first_line(function, file)).unwrap_or(in_ptx),
                parameters: function.parameters.iter().map(parameter).collect(),
                signature,
                loose_types: in_rust.map(|kernel| kernel.loose_types.clone()).unwrap_or_default(),
                contract: in_rust.and_then(|kernel| kernel.contract.clone()),
                shared_bytes: used.iter().fold(0, |end: u64, (_, v)| match v.is_extern {
                    true => end,
                    false => (end.next_multiple_of(v.align) + v.bytes).min(1 << 60),
                }),
                max_threads: function.max_threads,
                cluster: (side(0), side(1), side(2)).into(),
                is_for_hopper: architecture.is_ok_and(|number| number >= 90),
                makes_calls: reaches.iter().any(|name| helpers.contains(&**name)),
                reaches,
            }
        };
        // A `$` marks a name that the builder made up.
        let has_own_name = |variable: &&Variable| {
            variable.space != Space::Shared
                && !variable.name.contains('$')
                && variable.name != crate::PanicRecord::SYMBOL
        };
        let statics = file.variables.iter().filter(has_own_name);
        Self {
            statics: statics.map(|variable| RustParameter::of_static(variable, &header)).collect(),
            version: file.version,
            target: file.target.into(),
            files: file.files.clone(),
            kernels: entries.map(kernel).collect(),
            can_panic: file
                .variables
                .iter()
                .any(|variable| variable.name == crate::PanicRecord::SYMBOL),
        }
    }

    /// The static that the host can fill under this name.
    pub fn find_static(&self, name: &str) -> Result<&RustParameter, Error> {
        self.statics.iter().find(|found| found.name == name).ok_or_else(|| {
            let names: Vec<_> =
                self.statics.iter().map(|found| format!("`{}`", found.name)).collect();
            let known = if names.is_empty() { "none".into() } else { names.join(", ") };
            Error::Arguments(format!(
                "there is no static `{name}` for the host to fill; the module has {known}"
            ))
        })
    }

    /// A C++ kernel can also be asked for by the name in its source, if no other has that name.
    pub fn kernel(&self, name: &str) -> Result<&Kernel, Error> {
        if let Some(kernel) = self.kernels.iter().find(|kernel| kernel.name == name) {
            return Ok(kernel);
        }
        let plain: Vec<_> = self.kernels.iter().map(|it| names::unmangled(&it.name)).collect();
        let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
        plain.iter().flatten().for_each(|plain| *counts.entry(plain).or_default() += 1);
        let kernels = self.kernels.iter().zip(&plain).map(|(kernel, plain)| {
            plain.as_ref().filter(|plain| counts[&***plain] == 1).unwrap_or(&kernel.name).clone()
        });
        let kernels: Vec<String> = kernels.collect();
        match kernels.iter().position(|known| known == name) {
            Some(at) => Ok(&self.kernels[at]),
            None => Err(Error::NoSuchKernel { name: name.into(), kernels }),
        }
    }
}

impl Kernel {
    /// What the simulator's multiprocessors are like for this kernel.
    pub fn simulated_multiprocessor(&self) -> Multiprocessor {
        if self.is_for_hopper { limits::HOPPER } else { limits::MULTIPROCESSOR }
    }

    /// Each `.param`, with the Rust parameter behind it if that is known. A slice has two, and a value of no size has none.
    pub fn parameters_in_rust(&self) -> impl Iterator<Item = (&Parameter, Option<&RustParameter>)> {
        let passed = self.signature.iter().flatten().filter(|p| p.is_buffer || p.element_bytes > 0);
        let mut in_rust = passed.flat_map(|p| std::iter::repeat_n(p, 1 + usize::from(p.is_slice)));
        self.parameters.iter().map(move |parameter| (parameter, in_rust.next()))
    }

    /// Checks that there is one argument of the right size for each `.param`.
    pub fn check_arguments(&self, arguments: &[Vec<u8>]) -> Result<(), Error> {
        let (name, wanted, given) = (&self.name, self.parameters.len(), arguments.len());
        if wanted != given {
            return Err(Error::Arguments(format!(
                "`{name}` has {wanted} PTX parameters, and was given {given}"
            )));
        }
        match self.parameters.iter().zip(arguments).find(|(p, bytes)| p.bytes != bytes.len() as u64)
        {
            Some((p, bytes)) => Err(Error::Arguments(format!(
                "`{}` takes {} bytes, and was given {}",
                p.name,
                p.bytes,
                bytes.len()
            ))),
            None => Ok(()),
        }
    }
}

/// Where a function starts in its source, if the PTX has line information.
fn first_line(function: &Function, file: &File) -> Option<Location> {
    function.body.iter().flatten().find_map(|statement| match statement {
        Statement::Loc([number, line, _], _) if *line > 0 => {
            Some(Location { file: file.files.get(number)?.clone(), line: *line })
        }
        _ => None,
    })
}

/// Every shared variable, with the name that a kernel must reach in order to use it: its own, or
/// that of the function that declares it.
pub(crate) fn shared_variables<'f, 'a>(
    file: &'f File<'a>,
) -> impl Iterator<Item = (&'a str, &'f Variable<'a>)> {
    let inner = file.functions.iter().flat_map(|function| {
        function.body.iter().flatten().filter_map(|statement| match statement {
            Statement::Declare(variable) => Some((function.name, variable)),
            _ => None,
        })
    });
    let outer = file.variables.iter().map(|variable| (variable.name, variable));
    outer.chain(inner).filter(|(_, variable)| variable.space == Space::Shared)
}

/// The symbols that each function or variable names.
fn uses<'a>(file: &File<'a>) -> FxHashMap<&'a str, Vec<&'a str>> {
    fn collect<'a>(operand: &Operand<'a>, names: &mut Vec<&'a str>) {
        match operand {
            Operand::Name(name, _) if !name.starts_with('%') => names.push(name),
            Operand::Address(parts) | Operand::List(parts) => {
                parts.iter().for_each(|part| collect(part, names))
            }
            _ => {}
        }
    }
    let mut uses: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for variable in &file.variables {
        let names = uses.entry(variable.name).or_default();
        variable.initial.iter().for_each(|initial| collect(&initial.value, names));
    }
    for function in &file.functions {
        let names = uses.entry(function.name).or_default();
        for statement in function.body.iter().flatten() {
            if let Statement::Instruction(instruction) = statement {
                instruction.operands.iter().for_each(|operand| collect(operand, names));
            }
        }
    }
    uses
}

fn reachable(start: &str, uses: &FxHashMap<&str, Vec<&str>>) -> FxHashSet<String> {
    let (mut reached, mut pending) = (FxHashSet::default(), vec![start]);
    while let Some(name) = pending.pop() {
        if let Some(names) = uses.get(name).filter(|_| !reached.contains(name)) {
            reached.insert(name.to_owned());
            pending.extend(names);
        }
    }
    reached
}
