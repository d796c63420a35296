//! A symbol's name as its source has it.

/// `reduce<256>` for C++'s `_Z6reduceILi256EEvPf`, and `None` for a name that is not mangled.
#[cfg(not(target_family = "wasm"))]
pub(crate) fn unmangled(symbol: &str) -> Option<String> {
    use cpp_demangle::{DemangleOptions, Symbol};
    let options = DemangleOptions::new().no_params().no_return_type();
    Symbol::new(symbol).ok().filter(|_| symbol.starts_with("_Z"))?.demangle(&options).ok()
}

/// The book's pages run no C++, so their download is spared the library.
#[cfg(target_family = "wasm")]
pub(crate) fn unmangled(_: &str) -> Option<String> {
    None
}

/// `TILE` for `kernel-builder`'s `TILE$3`, and for C++'s `_ZZ6reducePfE4TILE`.
pub(crate) fn of_variable(symbol: &str) -> String {
    let plain = symbol.split('$').find(|part| !part.is_empty()).unwrap_or(symbol);
    let whole = unmangled(plain).unwrap_or_else(|| plain.into());
    whole.rsplit("::").next().unwrap_or(plain).into()
}

/// `reduce_param_0` for `_Z6reducePf_param_0`.
pub fn of_parameter(symbol: &str) -> String {
    let parts = symbol.rsplit_once("_param_");
    let plain = parts.and_then(|(kernel, at)| Some(format!("{}_param_{at}", unmangled(kernel)?)));
    plain.unwrap_or_else(|| symbol.into())
}
