//! The sizes that `#[kernel(requires(…))]` says are equal.

use crate::role::{Parameter, Role};
use kernel_abi::contract::SIZES;
use proc_macro2::TokenStream;
use syn::parse::Parser;
use syn::punctuated::Punctuated;
use syn::{BinOp, Error, Expr, Meta, Result, Token};

/// One side of an `==`.
pub enum Term {
    /// One of [`SIZES`], of the parameter at this index.
    Size(usize, &'static str),
    Constant(Expr),
}

const FORMS: &str = "`requires` takes equalities, such as `a.len() == b.len()`. Each side is a \
                     buffer's `len()`, a matrix's `rows()` or `columns()`, or a constant";

pub fn parse(hints: TokenStream, parameters: &[Parameter]) -> Result<Vec<[Term; 2]>> {
    let mut equalities = Vec::new();
    for hint in Punctuated::<Meta, Token![,]>::parse_terminated.parse2(hints)? {
        if !hint.path().is_ident("requires") {
            return Err(Error::new_spanned(hint, "write `#[kernel]`, or `#[kernel(requires(…))]`"));
        }
        let list = hint.require_list()?;
        for equality in list.parse_args_with(Punctuated::<Expr, Token![,]>::parse_terminated)? {
            match equality {
                Expr::Binary(both) if matches!(both.op, BinOp::Eq(_)) => {
                    equalities
                        .push([term(*both.left, parameters)?, term(*both.right, parameters)?]);
                }
                other => return Err(Error::new_spanned(other, FORMS)),
            }
        }
    }
    Ok(equalities)
}

fn term(side: Expr, parameters: &[Parameter]) -> Result<Term> {
    let index_of = |name: &Expr| match name {
        Expr::Path(name) => parameters.iter().position(|it| name.path.is_ident(&it.name)),
        _ => None,
    };
    if let Expr::MethodCall(call) = &side
        && let Some(index) = index_of(&call.receiver)
    {
        let sizes = match parameters[index].role {
            Role::Value | Role::Block | Role::Shared => &[][..],
            role if role.is_matrix() => &SIZES,
            _ => &SIZES[..1],
        };
        let size = sizes.iter().find(|size| call.method == size && call.args.is_empty());
        return size.map(|size| Term::Size(index, size)).ok_or(Error::new_spanned(&side, FORMS));
    }
    if names_a_parameter(quote::quote!(#side), parameters) {
        return Err(Error::new_spanned(side, FORMS));
    }
    Ok(Term::Constant(side))
}

fn names_a_parameter(tokens: TokenStream, parameters: &[Parameter]) -> bool {
    tokens.into_iter().any(|token| match token {
        proc_macro2::TokenTree::Ident(name) => parameters.iter().any(|it| it.name == name),
        proc_macro2::TokenTree::Group(group) => names_a_parameter(group.stream(), parameters),
        _ => false,
    })
}
