//! Declaring shared memory in one line.

/// A pointer to a new shared array.
macro_rules! shared {
    ($name:ident: [$ty:ty; $len:expr]) => {{
        #[cuda_std::address_space(shared)]
        static mut $name: [core::mem::MaybeUninit<$ty>; $len] =
            [const { core::mem::MaybeUninit::uninit() }; $len];
        (&raw mut $name).cast::<$ty>()
    }};
}
pub(crate) use shared;
