//! What each parameter of a safe kernel is for, going by how its type is spelt.

use crate::entry::{name_of, ungrouped};
use kernel_abi::contract::Share;
use syn::{Error, FnArg, GenericArgument, Ident, ItemFn, PathArguments, Result, Type};

pub struct Parameter<'k> {
    pub name: Ident,
    pub ty: &'k Type,
    pub role: Role<'k>,
}

/// A buffer's role holds the type of its elements.
#[derive(Clone, Copy)]
pub enum Role<'k> {
    Value,
    Input(&'k Type),
    Atomics(&'k Type),
    Matrix(&'k Type),
    Output(&'k Type, Share),
    Block,
    Shared,
}

impl Role<'_> {
    pub fn is_matrix(self) -> bool {
        matches!(self, Self::Matrix(_))
            || matches!(self, Self::Output(_, share) if share.is_matrix())
    }
}

pub fn parameters(kernel: &ItemFn) -> Result<Vec<Parameter<'_>>> {
    let inputs = kernel.sig.inputs.iter().enumerate();
    let parameters = inputs.map(parameter).collect::<Result<Vec<_>>>()?;

    for (at, parameter) in parameters.iter().enumerate() {
        if parameters[..at].iter().any(|earlier| earlier.name == parameter.name) {
            return Err(Error::new_spanned(parameter.ty, "give this parameter a name of its own"));
        }
    }
    let mut blocks = parameters.iter().filter(|it| matches!(it.role, Role::Block));
    let shared = parameters.iter().find(|it| matches!(it.role, Role::Shared));
    match (blocks.next(), blocks.next(), shared) {
        (_, Some(second), _) => {
            Err(Error::new_spanned(second.ty, "a kernel takes only one `Block`"))
        }
        (None, _, Some(shared)) => {
            let message =
                "a kernel with shared memory must also take its block, such as `block: Block<256>`";
            Err(Error::new_spanned(shared.ty, message))
        }
        _ => Ok(parameters),
    }
}

fn parameter((index, input): (usize, &FnArg)) -> Result<Parameter<'_>> {
    let FnArg::Typed(input) = input else {
        return Err(Error::new_spanned(input, "a kernel cannot be a method"));
    };
    let ty = ungrouped(&input.ty);
    Ok(Parameter { name: name_of(index, &input.pat), ty, role: role(ty)? })
}

fn role(ty: &Type) -> Result<Role<'_>> {
    let refuse = |message: &str| Err(Error::new_spanned(ty, message));
    match ty {
        Type::Ptr(_) => refuse(
            "a kernel that takes a pointer must be an `unsafe fn`: whoever launches it vouches for \
             its arguments. A safe kernel writes to an output, such as `PerThread<f32>`",
        ),
        Type::Reference(reference) if reference.mutability.is_some() => refuse(
            "a kernel cannot take `&mut`: every thread gets the same arguments, and `&mut` promises \
             that there is only one. Take an output, such as `PerThread<f32>`",
        ),
        Type::Reference(reference) => match ungrouped(&reference.elem) {
            Type::Slice(slice) if is_atomic(&slice.elem) => Ok(Role::Atomics(&slice.elem)),
            Type::Slice(slice) => Ok(Role::Input(&slice.elem)),
            _ => refuse("a safe kernel takes a slice, whose length it knows, or else a value"),
        },
        _ => {
            let Some((name, first_type)) = last_segment(ty) else { return Ok(Role::Value) };
            match (name.as_str(), first_type, Share::named(&name)) {
                ("Block", ..) => Ok(Role::Block),
                ("Tile" | "Bins", ..) => Ok(Role::Shared),
                ("Matrix", Some(element), _) => Ok(Role::Matrix(element)),
                (_, Some(element), Some(share)) => Ok(Role::Output(element, share)),
                _ => Ok(Role::Value),
            }
        }
    }
}

fn is_atomic(ty: &Type) -> bool {
    last_segment(ty).is_some_and(|(name, _)| name.contains("Atomic"))
}

/// The `Matrix` and the `f32` of `safe::Matrix<'_, f32>`.
fn last_segment(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = ungrouped(ty) else { return None };
    let last = path.path.segments.last()?;
    let PathArguments::AngleBracketed(generics) = &last.arguments else {
        return Some((last.ident.to_string(), None));
    };
    let first_type = generics.args.iter().find_map(|argument| match argument {
        GenericArgument::Type(ty) => Some(ty),
        _ => None,
    });
    Some((last.ident.to_string(), first_type))
}
