//! The `unsafe` of generated launchers. Here in macros, it passes a host's `#![forbid(unsafe_code)]`.
//!
//! They are sound only as `kernel-builder` writes them, so they are no part of the interface.

/// `$code` must be a build of a safe kernel `$name`, and the arguments must have its types.
#[doc(hidden)]
#[macro_export]
macro_rules! __launch_safe_kernel {
    ($stream:ident, $code:ident, $name:literal, $config:ident, [$($argument:expr,)*]) => {{
        let module = $stream.device().embedded_module(&$code)?;
        // SAFETY: `launch` checks a safe kernel's contract.
        unsafe { $stream.launch(&module, $name, $config, &[$($argument),*]) }
    }};
}

/// `$twin` must be `repr(C)`, and hold only numbers, with no padding.
#[doc(hidden)]
#[macro_export]
macro_rules! __plain_twin {
    ($twin:ident) => {
        unsafe impl $crate::bytemuck::Zeroable for $twin {}
        unsafe impl $crate::bytemuck::Pod for $twin {}
    };
}
