//! The entry of a kernel that is not an `unsafe fn`, and the notes that give its contract.
//!
//! Every `unsafe` here has the macro's own span, so that `#![forbid(unsafe_code)]` passes over it.

use crate::entry::{Described, carried, describe, first_note, ours};
use crate::requires::{self, Term};
use crate::role::{self, Parameter, Role};
use kernel_abi::contract::{BLOCK, EQUAL, MATRIX, OUTPUT, SAFE, SIZES, WANTS};
use kernel_abi::header::Passing;
use proc_macro2::TokenStream;
use quote::{format_ident, quote, quote_spanned};
use syn::{Ident, ItemFn, Result, Type, ext::IdentExt, parse_quote, spanned::Spanned};

/// On the host the entry is an ordinary function that nothing calls, for editors to check.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Device,
    Host,
}

/// The parts of an entry, as they are gathered.
#[derive(Default)]
struct Entry {
    kernel: String,
    declarations: Vec<TokenStream>,
    /// They make the kernel's arguments.
    statements: Vec<TokenStream>,
    /// Constants that fail to compile for a type that will not do.
    checks: Vec<TokenStream>,
    /// One for each parameter in the header.
    described: Vec<Described>,
    clauses: Vec<TokenStream>,
}

pub fn expand(hints: TokenStream, function: &ItemFn, side: Side) -> Result<TokenStream> {
    let name = &function.sig.ident;
    let parameters = role::parameters(function)?;
    let mut entry = Entry { kernel: name.unraw().to_string(), ..Entry::default() };
    for (index, parameter) in parameters.iter().enumerate() {
        entry.add_argument(index, parameter, side);
    }
    entry.add_block_and_shared(&parameters);
    for equality in requires::parse(hints, &parameters)? {
        entry.add_equality(&equality, &parameters);
    }

    let Entry { kernel, declarations, statements, checks, described, clauses } = entry;
    let arguments = (0..parameters.len()).map(argument);
    let signature_and_body = quote_spanned! {ours(name.span())=>
        fn __entry(#(#declarations),*) {
            let __launch = ::kernel_support::safe::entry::Launch {};
            #(#statements)*
            #name(#(#arguments),*)
        }
    };
    let entry = match side {
        Side::Host => quote!(unsafe #signature_and_body),
        Side::Device => {
            let symbol = format!("{}{kernel}", kernel_abi::symbol!(entry_prefix));
            let (first, wants) = (first_note(name), quote!(.line().word(#WANTS)));
            let notes = described.iter().map(|it| &it.note);
            let probes = described.iter().map(|it| &it.probes);
            quote! {
                #[unsafe(export_name = #symbol)]
                unsafe extern "ptx-kernel" #signature_and_body
                ::kernel_runtime::note!(
                    #first #(#notes)* .line().word(#SAFE).word(#kernel) #(#wants #clauses)*
                );
                #(#probes)*
            }
        }
    };
    Ok(quote! {
        #[allow(dead_code, unused_unsafe, clippy::too_many_arguments)]
        const _: () = { #(#checks)* #entry };
    })
}

fn argument(index: usize) -> Ident {
    format_ident!("__arg{index}")
}

/// The entry's own parameter for one of a buffer's [`SIZES`].
fn size(index: usize, which: &str) -> Ident {
    format_ident!("__{which}{index}")
}

impl Entry {
    fn describe(&mut self, name: &str, passing: Passing, element: &Type) {
        let index = self.described.len();
        self.described.push(describe(&self.kernel, index, name, passing, element));
    }

    fn check_plain(&mut self, ty: &Type) {
        self.checks.push(quote_spanned! {ty.span()=>
            const _: () = ::kernel_support::safe::entry::check_plain::<#ty>();
        });
    }

    /// A parameter that the launch gives.
    fn add_argument(&mut self, index: usize, parameter: &Parameter, side: Side) {
        let Parameter { name, ty, role } = parameter;
        let (name, argument) = (name.unraw().to_string(), argument(index));
        let [len, rows, columns] = SIZES.map(|which| size(index, which));
        let span = ours(ty.span());
        let entry = quote_spanned!(span=> ::kernel_support::safe::entry);

        let (element, received) = match *role {
            Role::Block | Role::Shared => return,
            Role::Value => return self.add_value(&name, &argument, ty, side),
            Role::Input(element) => {
                (element, quote_spanned!(span=> #entry::input(&__launch, #argument, #len)))
            }
            Role::Atomics(element) => {
                (element, quote_spanned!(span=> #entry::atomics(&__launch, #argument, #len)))
            }
            Role::Matrix(element) => (
                element,
                quote_spanned!(span=> #entry::matrix(&__launch, #argument, #rows, #columns)),
            ),
            Role::Output(element, share) => {
                let is_matrix = share.is_matrix();
                let output = quote_spanned!(span=> <#ty as #entry::Output<#element, #is_matrix>>);
                self.clauses.push(quote! {
                    .word(#OUTPUT).word(#name).word(#output::SHARE.word()).word(#output::MODE.word())
                    .number(#output::TILE[0]).number(#output::TILE[1])
                });
                let shape = if is_matrix { quote!(#rows, #columns) } else { quote!(1, #len) };
                (element, quote_spanned!(span=> #output::receive(&__launch, #argument, #shape)))
            }
        };
        if !matches!(role, Role::Atomics(_)) {
            self.check_plain(element);
        }
        let writable = matches!(role, Role::Atomics(_) | Role::Output(..));
        self.declarations.push(quote!(#argument: *mut #element, #len: usize));
        self.describe(&name, Passing::Slice { writable }, element);
        if role.is_matrix() {
            self.declarations.push(quote!(#rows: usize, #columns: usize));
            for which in &SIZES[1..] {
                let side = size(index, which);
                self.statements.push(quote!(let #side = #entry::side(#side);));
                self.describe(&format!("{name}.{which}"), Passing::Value, &parse_quote!(usize));
            }
            self.clauses.push(quote!(.word(#MATRIX).word(#name)));
        }
        self.statements.push(quote_spanned!(span=> let #argument: #ty = unsafe { #received };));
    }

    fn add_value(&mut self, name: &str, argument: &Ident, ty: &Type, side: Side) {
        let (carrier, unpacked) = match side {
            Side::Device => carried(argument, ty),
            Side::Host => (quote!(#ty), quote!(#argument)),
        };
        self.check_plain(ty);
        self.declarations.push(quote!(#argument: #carrier));
        self.statements.push(quote!(let #argument = { #unpacked };));
        self.describe(name, Passing::Value, ty);
    }

    /// The parameters that the entry makes itself, each with a shared static of its own name.
    fn add_block_and_shared(&mut self, parameters: &[Parameter]) {
        let entry = quote!(::kernel_support::safe::entry);
        let storage = |name: &Ident, ty: TokenStream| {
            quote! {{
                #[::kernel_support::address_space(shared)]
                #[allow(non_upper_case_globals)]
                static mut #name: ::core::mem::MaybeUninit<#ty> = ::core::mem::MaybeUninit::uninit();
                (&raw mut #name).cast()
            }}
        };
        let all = || parameters.iter().enumerate();
        let Some((index, Parameter { name, ty, .. })) =
            all().find(|(_, it)| matches!(it.role, Role::Block))
        else {
            return;
        };
        let shared: Vec<_> = all().filter(|(_, it)| matches!(it.role, Role::Shared)).collect();
        let (block, parts) = (argument(index), shared.len());
        let is_block = quote_spanned!(ours(ty.span())=> <#ty as #entry::IsBlock>);
        let words = storage(name, quote!(#entry::WarpWords));
        self.statements.push(quote_spanned! {ours(ty.span())=>
            let #block = unsafe { #is_block::receive(&__launch, #words, #parts) };
        });
        self.clauses
            .push(quote!(.word(#BLOCK).number(#is_block::SHAPE[0]).number(#is_block::SHAPE[1])));

        for (index, Parameter { name, ty, .. }) in shared {
            let argument = argument(index);
            let is_shared = quote_spanned!(ours(ty.span())=> <#ty as #entry::Shared>);
            let storage = storage(name, quote!(#is_shared::Storage));
            self.checks.push(quote_spanned!(ty.span()=> const _: () = #is_shared::CHECK;));
            self.statements.push(quote_spanned! {ours(ty.span())=>
                let #argument = unsafe { #is_shared::receive(&__launch, #storage, &#block) };
            });
        }
    }

    /// The launch checks it, so the optimiser may count on it, and drop the checks of indices.
    fn add_equality(&mut self, equality: &[Term; 2], parameters: &[Parameter]) {
        let mut clause = quote!(.word(#EQUAL));
        let [left, right] = equality.each_ref().map(|term| match term {
            Term::Size(index, which) => {
                let word = format!("{}.{which}", parameters[*index].name.unraw());
                clause.extend(quote!(.word(#word)));
                size(*index, which)
            }
            Term::Constant(value) => {
                let constant = format_ident!("__SIZE{}", self.checks.len());
                self.checks.push(quote!(const #constant: usize = #value;));
                clause.extend(quote!(.number(#constant)));
                constant
            }
        });
        self.clauses.push(clause);
        self.statements.push(quote!(unsafe { ::core::hint::assert_unchecked(#left == #right) };));
    }
}
