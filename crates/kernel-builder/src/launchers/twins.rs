//! The host's side of each struct that a module's kernels take.
//!
//! A dependency's struct is the host's too. For one that the host cannot name, this writes a
//! *twin*: a struct with the same fields at the same offsets.

use kernel_abi::header::{Origin, Type};
use kernel_abi::layout::{Field, Layout};
use std::collections::BTreeMap;

/// The items that a module of launchers needs, and what it calls each type.
#[derive(Default)]
pub(super) struct HostTypes {
    pub items: String,
    names: BTreeMap<String, String>,
    twins: Vec<String>,
}

impl HostTypes {
    pub fn new(types: &[Type]) -> Self {
        let (mut host, mut twins) = (Self::default(), String::new());
        for ty in types {
            if let Some(wanted) = twin_name(ty) {
                let name = host.twin(wanted, &ty.layout, ty.align, &mut twins);
                host.items += &match ty.origin {
                    Origin::Kernel => twin_or_the_hosts_own(&ty.name, &name, host.names.len()),
                    _ => format!("    pub use twins::{name};\n"),
                };
                host.names.insert(ty.name.clone(), name);
            }
            host.items += &same_size(ty, host.name(&ty.name));
        }
        if !twins.is_empty() {
            host.items += &format!(
                "    /// The kernels' structs, field for field. A `bool` is a `u8` here, and an enum is its bytes.
    pub mod twins {{{twins}    }}
    #[doc(hidden)]
    pub trait Chosen<const N: usize> {{ type Type; }}
"
            );
        }
        host
    }

    pub fn name<'n>(&'n self, in_header: &'n str) -> &'n str {
        self.names.get(in_header).map_or(in_header, String::as_str)
    }

    /// The type that stands for `layout`. A struct's is added to `out`, named as `wanted` if that is free.
    fn twin(&mut self, wanted: &str, layout: &Layout, align: u64, out: &mut String) -> String {
        let (bytes, fields) = match layout {
            Layout::Number(name) if name == "bool" => return "u8".into(),
            Layout::Number(name) if name.ends_with("f16") => return format!("::gpu::{name}"),
            Layout::Number(name) => return name.clone(),
            Layout::Opaque(bytes) => return format!("[u8; {bytes}]"),
            Layout::Array(element, len) => {
                return format!("[{}; {len}]", self.twin(wanted, element, 1, out));
            }
            Layout::Struct(bytes, fields) => (*bytes, fields),
        };
        let mut name = wanted.to_owned();
        while self.twins.contains(&name) {
            name.push('_');
        }
        self.twins.push(name.clone());

        let mut by_offset: Vec<&Field> = fields.iter().collect();
        by_offset.sort_by_key(|field| (field.offset, field.layout.bytes()));
        let (mut members, mut end) = (String::new(), 0);
        let padding = |from: u64, to: u64| match to.saturating_sub(from) {
            0 => String::new(),
            gap => format!("pub padding_{from}: [u8; {gap}], "),
        };
        for Field { name: field, offset, layout } in by_offset {
            let ty = self.twin(&format!("{name}{}", camel_case(field)), layout, 1, out);
            let start = if field.starts_with(char::is_numeric) { "_" } else { "r#" };
            members += &format!("{}pub {start}{field}: {ty}, ", padding(end, *offset));
            end = offset + layout.bytes();
        }
        members += &padding(end, bytes);
        let placing =
            if is_packed(layout, 0) { "packed".into() } else { format!("align({align})") };
        *out += &format!(
            "
        #[derive(Debug, Clone, Copy, PartialEq)]
        #[repr(C, {placing})]
        pub struct {name} {{ {members}}}
        // It holds only numbers, and its padding is spelt out.
        ::gpu::__plain_twin!({name});
        impl ::core::default::Default for {name} {{ fn default() -> Self {{ ::gpu::bytemuck::Zeroable::zeroed() }} }}
"
        );
        name
    }
}

/// `None` for a type that needs no twin, or can have none.
fn twin_name(ty: &Type) -> Option<&str> {
    let path = match ty.origin {
        Origin::Kernel if !ty.name.contains(['<', '[', '(']) => &ty.name,
        Origin::Runtime if ty.name.starts_with("glam::") || ty.name.starts_with("vek::") => {
            ty.name.split('<').next()?
        }
        _ => return None,
    };
    path.rsplit("::").next().filter(|_| matches!(ty.layout, Layout::Struct(..)))
}

/// Whether some number in it, or in the next one of an array, would not be aligned.
fn is_packed(layout: &Layout, start: u64) -> bool {
    fn is_off(layout: &Layout, start: u64) -> bool {
        match layout {
            Layout::Number(_) => !start.is_multiple_of(layout.bytes()),
            Layout::Array(element, _) => is_packed(element, start),
            Layout::Struct(_, fields) => {
                fields.iter().any(|field| is_off(&field.layout, start + field.offset))
            }
            Layout::Opaque(_) => false,
        }
    }
    is_off(layout, start) || is_off(layout, start + layout.bytes())
}

/// An alias for whatever `path` means in the module around the launchers, or else for the twin.
/// Only in a block does a glob hide what is declared outside it, and only an `impl` can carry a type out.
fn twin_or_the_hosts_own(path: &str, twin: &str, number: usize) -> String {
    let mut modules: Vec<&str> = path.split("::").collect();
    let last = modules.pop().unwrap_or_default();
    let import = format!("pub use {}twins::{twin} as {last};", "super::".repeat(modules.len()));
    let fallback =
        modules.iter().rev().fold(import, |inner, name| format!("pub mod r#{name} {{ {inner} }}"));
    format!(
        "    /// The kernels' `{path}`.
    pub type {twin} = <() as Chosen<{number}>>::Type;
    const _: () = {{ {fallback} {{ use super::*; impl self::Chosen<{number}> for () {{ type Type = {path}; }} }} }};
"
    )
}

fn same_size(ty: &Type, name: &str) -> String {
    let bytes = ty.layout.bytes();
    let message = format!(
        "`{}` has {bytes} bytes on the device, and another size on the host. \
         Give both the same fields and the same features, and write `#[repr(C)]` on it",
        ty.name
    );
    format!(
        "    const _: () = assert!(::core::mem::size_of::<{name}>() == {bytes}, \"{{}}\", {message:?});\n"
    )
}

fn camel_case(name: &str) -> String {
    let capitalised = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    name.split('_').map(capitalised).collect()
}
