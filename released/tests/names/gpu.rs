const _: () = { use gpu::Buffer; };
fn f1<T>(a: &gpu::Buffer<T>) { let _: gpu::Buffer<T> = unsafe { <gpu::Buffer<T>>::alias(a) }; }
fn f2<T>(a: &gpu::Buffer<T>) { let _: usize = <gpu::Buffer<T>>::len(a); }
fn f3<T>(a: &gpu::Buffer<T>) { let _: bool = <gpu::Buffer<T>>::is_empty(a); }
fn f4<T>(a: &gpu::Buffer<T>) { let _: usize = <gpu::Buffer<T>>::num_bytes(a); }
fn f5<T>(a: &gpu::Buffer<T>) { let _: &gpu::Device = <gpu::Buffer<T>>::device(a); }
fn f6<T>(a: &gpu::Buffer<T>) { let _: u64 = <gpu::Buffer<T>>::device_ptr(a); }
fn f7<T>(a: &gpu::Buffer<T>, b: std::ops::Range<usize>) { let _: gpu::Result<gpu::View<'_, T>> = <gpu::Buffer<T>>::slice(a, b); }
fn f8<T, U: bytemuck::Pod>(a: gpu::Buffer<T>) { let _: gpu::Buffer<U> = <gpu::Buffer<T>>::cast::<U>(a); }
fn f9<T>(a: &mut gpu::Buffer<T>, b: std::ops::Range<usize>) { let _: gpu::Result<gpu::ViewMut<'_, T>> = <gpu::Buffer<T>>::slice_mut(a, b); }
fn f10<T: std::fmt::Debug>(_: &gpu::Buffer<T>) { fn is<T, This>() where This: std::fmt::Debug {} is::<T, gpu::Buffer<T>>(); }
fn f11<T>(_: &gpu::Buffer<T>) { fn is<T, This>() where This: gpu::DeviceSlice<T> {} is::<T, gpu::Buffer<T>>(); }
fn f12<T>(_: &gpu::Buffer<T>) { fn is<T, This>() where This: gpu::DeviceSliceMut<T> {} is::<T, gpu::Buffer<T>>(); }
const _: () = { use gpu::DeviceSlice; };
fn f13<T, This: gpu::DeviceSlice<T>>(a: &This) { let _: gpu::View<'_, T> = <This as gpu::DeviceSlice<T>>::as_view(a); }
const _: () = { use gpu::DeviceSliceMut; };
const _: () = { use gpu::View; };
fn f14<'a, T>(a: &gpu::View<'a, T>, b: std::ops::Range<usize>) { let _: gpu::Result<gpu::View<'a, T>> = <gpu::View<'a, T>>::slice(a, b); }
fn f15<'a, T, U: bytemuck::Pod>(a: gpu::View<'a, T>) { let _: gpu::View<'a, U> = <gpu::View<'a, T>>::cast::<U>(a); }
fn f16<'a, T>(a: &gpu::View<'a, T>) { let _: usize = <gpu::View<'a, T>>::len(a); }
fn f17<'a, T>(a: &gpu::View<'a, T>) { let _: bool = <gpu::View<'a, T>>::is_empty(a); }
fn f18<'a, T>(a: &gpu::View<'a, T>) { let _: u64 = <gpu::View<'a, T>>::device_ptr(a); }
fn f19<'a, T: std::fmt::Debug>(_: &gpu::View<'a, T>) { fn is<'a, T, This>() where This: std::fmt::Debug {} is::<T, gpu::View<'a, T>>(); }
fn f20<'a, T: Clone>(_: &gpu::View<'a, T>) { fn is<'a, T, This>() where This: Clone {} is::<T, gpu::View<'a, T>>(); }
fn f21<'a, T: Copy>(_: &gpu::View<'a, T>) { fn is<'a, T, This>() where This: Copy {} is::<T, gpu::View<'a, T>>(); }
fn f22<T>(_: &gpu::View<'_, T>) { fn is<T, This>() where This: gpu::DeviceSlice<T> {} is::<T, gpu::View<'_, T>>(); }
const _: () = { use gpu::ViewMut; };
fn f23<'a, T: std::fmt::Debug>(_: &gpu::ViewMut<'a, T>) { fn is<'a, T, This>() where This: std::fmt::Debug {} is::<T, gpu::ViewMut<'a, T>>(); }
fn f24<T>(_: &gpu::ViewMut<'_, T>) { fn is<T, This>() where This: gpu::DeviceSlice<T> {} is::<T, gpu::ViewMut<'_, T>>(); }
fn f25<T>(_: &gpu::ViewMut<'_, T>) { fn is<T, This>() where This: gpu::DeviceSliceMut<T> {} is::<T, gpu::ViewMut<'_, T>>(); }
const _: () = { use gpu::Choice; };
fn f26(a: &gpu::Choice) { if let gpu::Choice::Auto { .. } = a {} }
fn f27(a: &gpu::Choice) { if let gpu::Choice::Cpu { .. } = a {} }
fn f28(a: &gpu::Choice) { if let gpu::Choice::Device { 0: b, .. } = a { let _: &gpu::DeviceId = b; } }
fn f29() { let _: Result<gpu::Choice, gpu::Error> = <gpu::Choice>::from_env(); }
fn f30() where gpu::Choice: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::str::FromStr {  }
const _: () = { use gpu::DeviceId; };
fn f31(a: &gpu::DeviceId) { if let gpu::DeviceId::Gpu { 0: b, .. } = a { let _: &usize = b; } }
fn f32(a: &gpu::DeviceId) { if let gpu::DeviceId::Sim { 0: b, .. } = a { let _: &usize = b; } }
fn f33() where gpu::DeviceId: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq + std::hash::Hash + std::fmt::Display {  }
fn f34() { let _: &usize = &gpu::SIMULATORS; }
const _: () = { use gpu::Driver; };
fn f35(a: &gpu::Driver) { let _: &usize = &a.devices; }
fn f36() where gpu::Driver: Send + Sync + std::fmt::Debug + Clone + Copy + std::fmt::Display {  }
fn f37() { let _: Result<gpu::Driver, String> = gpu::driver(); }
const _: () = { use gpu::cudarc; };
const _: () = { use gpu::Device; };
fn f38(a: gpu::DeviceId) { let _: gpu::Result<gpu::Device> = <gpu::Device>::open(a); }
fn f39() { let _: (gpu::Device, String) = <gpu::Device>::auto(); }
fn f40(a: gpu::Choice) { let _: gpu::Result<(gpu::Device, String)> = <gpu::Device>::choose(a); }
fn f41() { let _: gpu::Device = <gpu::Device>::simulator(); }
fn f42() { let _: Vec<gpu::Device> = <gpu::Device>::gpus(); }
fn f43(a: &gpu::Device) { let _: gpu::DeviceId = <gpu::Device>::id(a); }
fn f44(a: &gpu::Device) { let _: bool = <gpu::Device>::is_simulator(a); }
fn f45(a: &gpu::Device) { let _: &gpu::Properties = <gpu::Device>::properties(a); }
fn f46(a: &gpu::Device) { let _: gpu::Result<u64> = <gpu::Device>::free_memory(a); }
fn f47(a: &gpu::Device, b: Option<u64>) { let _: () = <gpu::Device>::set_budget(a, b); }
fn f48(a: &gpu::Device, b: u128) { let _: gpu::Result<()> = <gpu::Device>::check_room(a, b); }
fn f49(a: &gpu::Device) { let _: u64 = <gpu::Device>::allocated(a); }
fn f50(a: &gpu::Device) { let _: u64 = <gpu::Device>::peak_allocated(a); }
fn f51(a: &gpu::Device) { let _: () = <gpu::Device>::reset_peak(a); }
fn f52(a: &gpu::Device) { let _: gpu::Stream = <gpu::Device>::default_stream(a); }
fn f53(a: &gpu::Device) { let _: gpu::Result<gpu::Stream> = <gpu::Device>::new_stream(a); }
fn f54(a: &gpu::Device, b: &gpu::Code<'_>) { let _: gpu::Result<gpu::Module> = <gpu::Device>::load_module(a, b); }
fn f55(a: &gpu::Device, b: &'static gpu::Code<'_>) { let _: gpu::Result<gpu::Module> = <gpu::Device>::embedded_module(a, b); }
fn f56(a: &gpu::Device, b: gpu::SimOptions) { let _: () = <gpu::Device>::set_sim_options(a, b); }
fn f57<T>(a: &gpu::Device, b: impl FnOnce() -> T) { let _: (T, gpu::Log) = <gpu::Device>::logged::<T>(a, b); }
fn f58(a: &gpu::Device, b: &gpu::Module, c: &str, d: gpu::LaunchConfig) { let _: gpu::Result<Option<gpu::Fit>> = <gpu::Device>::fit(a, b, c, d); }
fn f59<T: bytemuck::Pod>(a: &gpu::Device, b: usize) { let _: gpu::Result<gpu::Pinned<T>> = <gpu::Device>::alloc_pinned::<T>(a, b); }
fn f60() where gpu::Device: Send + Sync + Clone + PartialEq + std::fmt::Display + std::fmt::Debug {  }
const _: () = { use gpu::Properties; };
fn f61(a: &gpu::Properties) { let _: &String = &a.name; }
fn f62(a: &gpu::Properties) { let _: &(u32, u32) = &a.compute_capability; }
fn f63(a: &gpu::Properties) { let _: &u32 = &a.multiprocessors; }
fn f64(a: &gpu::Properties) { let _: &u32 = &a.warp_size; }
fn f65(a: &gpu::Properties) { let _: &u32 = &a.max_threads_per_block; }
fn f66(a: &gpu::Properties) { let _: &u32 = &a.max_threads_per_multiprocessor; }
fn f67(a: &gpu::Properties) { let _: &gpu::Multiprocessor = &a.multiprocessor; }
fn f68(a: &gpu::Properties) { let _: &u64 = &a.total_memory; }
fn f69() where gpu::Properties: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use gpu::Error; };
fn f70(a: &gpu::Error) { if let gpu::Error::NotADevice { 0: b, .. } = a { let _: &String = b; } }
fn f71(a: &gpu::Error) { if let gpu::Error::Unavailable { wanted: b, reason: c, available: d, .. } = a { let _: &String = b;  let _: &String = c;  let _: &Vec<String> = d; } }
fn f72(a: &gpu::Error) { if let gpu::Error::OutOfMemory { device: b, wanted: c, free: d, total: e, .. } = a { let _: &gpu::DeviceId = b;  let _: &u128 = c;  let _: &u128 = d;  let _: &u128 = e; } }
fn f73(a: &gpu::Error) { if let gpu::Error::WrongDevice { what: b, owner: c, user: d, .. } = a { let _: &String = b;  let _: &gpu::DeviceId = c;  let _: &gpu::DeviceId = d; } }
fn f74(a: &gpu::Error) { if let gpu::Error::TooOld { 0: b, .. } = a { let _: &String = b; } }
fn f75(a: &gpu::Error) { if let gpu::Error::Shape { 0: b, .. } = a { let _: &String = b; } }
fn f76(a: &gpu::Error) { if let gpu::Error::NotInGraph { .. } = a {} }
fn f77(a: &gpu::Error) { if let gpu::Error::Kernel { 0: b, .. } = a { let _: &Box<gpu::Failure> = b; } }
fn f78(a: &gpu::Error) { if let gpu::Error::Module { 0: b, .. } = a { let _: &simulator::Error = b; } }
fn f79(a: &gpu::Error) { if let gpu::Error::Driver { doing: b, reason: c, .. } = a { let _: &&'static str = b;  let _: &String = c; } }
fn f80(a: &gpu::Error) { let _: &[gpu::Finding] = <gpu::Error>::findings(a); }
fn f81() where gpu::Error: Send + Sync + std::fmt::Debug + std::error::Error + std::fmt::Display + From<simulator::Error> {  }
const _: () = { use gpu::Failure; };
fn f82(a: &gpu::Failure) { let _: &Vec<gpu::Finding> = &a.findings; }
fn f83(a: &gpu::Failure, b: bool) { let _: String = <gpu::Failure>::render(a, b); }
fn f84() where gpu::Failure: Send + Sync + std::fmt::Display + std::fmt::Debug {  }
const _: () = { use gpu::Result; };
fn f85<T>(a: gpu::Result<T>) { let _: Result<T, gpu::Error> = a; }
fn f86(a: impl Into<u128>) { let _: String = gpu::format_bytes(a); }
const _: () = { use gpu::Graph; };
fn f87(a: &gpu::Graph) { let _: gpu::Result<()> = unsafe { <gpu::Graph>::launch(a) }; }
const _: () = { use gpu::Activity; };
fn f88(a: &gpu::Activity) { if let gpu::Activity::CopyToDevice { bytes: b, .. } = a { let _: &u64 = b; } }
fn f89(a: &gpu::Activity) { if let gpu::Activity::CopyToHost { bytes: b, .. } = a { let _: &u64 = b; } }
fn f90(a: &gpu::Activity) { if let gpu::Activity::Launch { kernel: b, config: c, .. } = a { let _: &String = b;  let _: &gpu::LaunchConfig = c; } }
fn f91() where gpu::Activity: Send + Sync + std::fmt::Debug + Clone + PartialEq + Eq {  }
const _: () = { use gpu::Log; };
fn f92(a: &gpu::Log) { let _: &Vec<gpu::Activity> = &a.activities; }
fn f93(a: &gpu::Log) { let _: &Vec<usize> = &a.streams; }
fn f94(a: &gpu::Log) { let _: &usize = &a.waits; }
fn f95(a: &gpu::Log) { let _: &Vec<simulator::Outcome> = &a.outcomes; }
fn f96(a: &gpu::Log) { let _: Vec<u64> = <gpu::Log>::uploads(a); }
fn f97(a: &gpu::Log) { let _: Vec<u64> = <gpu::Log>::downloads(a); }
fn f98(a: &gpu::Log) { let _: Vec<(&str, gpu::LaunchConfig)> = <gpu::Log>::launches(a); }
fn f99(a: &gpu::Log) { let _: gpu::Counters = <gpu::Log>::counters(a); }
fn f100(a: &gpu::Log) { let _ = <gpu::Log>::findings(a); }
fn f101() where gpu::Log: Send + Sync + std::fmt::Debug + Default {  }
const _: () = { use gpu::Arg; };
fn f102<'a, T: bytemuck::NoUninit>(a: T) { let _: gpu::Arg<'a> = <gpu::Arg<'a>>::value::<T>(a); }
fn f103<'a>(a: &[u8]) { let _: gpu::Arg<'a> = <gpu::Arg<'a>>::bytes(a); }
fn f104<'a, T>(a: &'a impl gpu::DeviceSlice<T>) { let _: gpu::Arg<'a> = <gpu::Arg<'a>>::pointer::<T>(a); }
fn f105<'a, T>(a: &'a impl gpu::DeviceSlice<T>) { let _: gpu::Arg<'a> = <gpu::Arg<'a>>::slice::<T>(a); }
fn f106<'a>(a: gpu::Arg<'a>, b: usize) { let _: gpu::Arg<'a> = <gpu::Arg<'a>>::with_len(a, b); }
fn f107<'a>(_: &gpu::Arg<'a>) { fn is<'a, This>() where This: Send {} is::<gpu::Arg<'a>>(); }
fn f108<'a>(_: &gpu::Arg<'a>) { fn is<'a, This>() where This: Sync {} is::<gpu::Arg<'a>>(); }
const _: () = { use gpu::Code; };
fn f109<'a>(a: &gpu::Code<'a>) { let _: &&'a str = &a.ptx; }
fn f110<'a>(a: &gpu::Code<'a>) { let _: &Option<&'a str> = &a.checking_ptx; }
fn f111<'a>(a: &gpu::Code<'a>) { let _: &&'a [(&'a str, &'a str)] = &a.sources; }
fn f112<'a>(a: &'a str) { let _: gpu::Code<'a> = <gpu::Code<'a>>::from_ptx(a); }
fn f113<'a>(_: &gpu::Code<'a>) { fn is<'a, This>() where This: Send {} is::<gpu::Code<'a>>(); }
fn f114<'a>(_: &gpu::Code<'a>) { fn is<'a, This>() where This: Sync {} is::<gpu::Code<'a>>(); }
fn f115<'a>(_: &gpu::Code<'a>) { fn is<'a, This>() where This: std::fmt::Debug {} is::<gpu::Code<'a>>(); }
fn f116<'a>(_: &gpu::Code<'a>) { fn is<'a, This>() where This: Clone {} is::<gpu::Code<'a>>(); }
fn f117<'a>(_: &gpu::Code<'a>) { fn is<'a, This>() where This: Copy {} is::<gpu::Code<'a>>(); }
const _: () = { use gpu::Fit; };
fn f118(a: &gpu::Fit) { let _: &gpu::Needs = &a.needs; }
fn f119(a: &gpu::Fit) { let _: &u32 = &a.blocks; }
fn f120() where gpu::Fit: Send + Sync + std::fmt::Debug + Clone + Copy + PartialEq + Eq {  }
const _: () = { use gpu::Module; };
fn f121(a: &gpu::Module) { let _: &simulator::Interface = <gpu::Module>::interface(a); }
fn f122() where gpu::Module: Send + Sync + Clone {  }
const _: () = { use gpu::Pinned; };
fn f123<T: Send>(_: &gpu::Pinned<T>) { fn is<T, This>() where This: Send {} is::<T, gpu::Pinned<T>>(); }
fn f124<T: Sync>(_: &gpu::Pinned<T>) { fn is<T, This>() where This: Sync {} is::<T, gpu::Pinned<T>>(); }
fn f125<T>(_: &gpu::Pinned<T>) { fn is<T, This>() where This: std::ops::Deref {} is::<T, gpu::Pinned<T>>(); }
fn f126<T>(_: &gpu::Pinned<T>) { fn is<T, This>() where This: std::ops::DerefMut {} is::<T, gpu::Pinned<T>>(); }
const _: () = { use gpu::Counters; };
const _: () = { use gpu::Dim3; };
const _: () = { use gpu::Finding; };
const _: () = { use gpu::Kind; };
const _: () = { use gpu::LaunchConfig; };
const _: () = { use gpu::SimOptions; };
const _: () = { use gpu::Limit; };
const _: () = { use gpu::Multiprocessor; };
const _: () = { use gpu::Needs; };
const _: () = { use gpu::Occupancy; };
const _: () = { use gpu::Event; };
fn f127() where gpu::Event: Send + Sync {  }
const _: () = { use gpu::Stream; };
fn f128<T: bytemuck::Pod>(a: &gpu::Stream, b: &mut impl gpu::DeviceSliceMut<T>) { let _: gpu::Result<()> = <gpu::Stream>::memset_zeros::<T>(a, b); }
fn f129<T: bytemuck::Pod>(a: &gpu::Stream, b: &[T]) { let _: gpu::Result<gpu::Buffer<T>> = <gpu::Stream>::clone_htod::<T>(a, b); }
fn f130<T: bytemuck::Pod>(a: &gpu::Stream, b: &impl gpu::DeviceSlice<T>) { let _: gpu::Result<Vec<T>> = <gpu::Stream>::clone_dtoh::<T>(a, b); }
fn f131<T: bytemuck::Pod>(a: &gpu::Stream, b: &[T], c: &mut impl gpu::DeviceSliceMut<T>) { let _: gpu::Result<()> = <gpu::Stream>::memcpy_htod::<T>(a, b, c); }
fn f132<T: bytemuck::Pod>(a: &gpu::Stream, b: &impl gpu::DeviceSlice<T>, c: &mut [T]) { let _: gpu::Result<()> = <gpu::Stream>::memcpy_dtoh::<T>(a, b, c); }
fn f133<T: bytemuck::Pod>(a: &gpu::Stream, b: &[T], c: &mut impl gpu::DeviceSliceMut<T>) { let _: gpu::Result<()> = unsafe { <gpu::Stream>::memcpy_htod_async::<T>(a, b, c) }; }
fn f134<T: bytemuck::Pod>(a: &gpu::Stream, b: &impl gpu::DeviceSlice<T>, c: &mut [T]) { let _: gpu::Result<()> = unsafe { <gpu::Stream>::memcpy_dtoh_async::<T>(a, b, c) }; }
fn f135<T: bytemuck::Pod>(a: &gpu::Stream, b: &impl gpu::DeviceSlice<T>, c: &mut impl gpu::DeviceSliceMut<T>) { let _: gpu::Result<()> = <gpu::Stream>::memcpy_dtod::<T>(a, b, c); }
fn f136<T: bytemuck::Pod>(a: &gpu::Stream, b: &gpu::Stream, c: &impl gpu::DeviceSlice<T>) { let _: gpu::Result<gpu::Buffer<T>> = <gpu::Stream>::clone_peer::<T>(a, b, c); }
fn f137<T>(a: &gpu::Stream, b: &gpu::Buffer<T>, c: std::ops::Range<usize>) { let _: gpu::Result<Option<bool>> = <gpu::Stream>::is_written::<T>(a, b, c); }
fn f138(a: &gpu::Stream, b: impl FnOnce(&gpu::Stream) -> gpu::Result<()>) { let _: gpu::Result<gpu::Graph> = <gpu::Stream>::capture(a, b); }
fn f139(a: &gpu::Stream) { let _: &gpu::Device = <gpu::Stream>::device(a); }
fn f140(a: &gpu::Stream) { let _: gpu::Result<gpu::Stream> = <gpu::Stream>::pooled(a); }
fn f141<T: bytemuck::Pod>(a: &gpu::Stream, b: usize) { let _: gpu::Result<gpu::Buffer<T>> = <gpu::Stream>::alloc::<T>(a, b); }
fn f142(a: &gpu::Stream, b: usize, c: usize) { let _: gpu::Result<gpu::Buffer<u8>> = <gpu::Stream>::alloc_untyped(a, b, c); }
fn f143<T: bytemuck::Pod>(a: &gpu::Stream, b: usize) { let _: gpu::Result<gpu::Buffer<T>> = <gpu::Stream>::alloc_zeros::<T>(a, b); }
fn f144<T>(a: &gpu::Stream, b: &impl gpu::DeviceSlice<T>) { let _: gpu::Result<()> = <gpu::Stream>::check_holds::<T>(a, b); }
fn f145(a: &gpu::Stream, b: &gpu::Module, c: &str, d: gpu::LaunchConfig, e: &[gpu::Arg<'_>]) { let _: gpu::Result<()> = unsafe { <gpu::Stream>::launch(a, b, c, d, e) }; }
fn f146(a: &gpu::Stream) { let _: gpu::Result<()> = <gpu::Stream>::synchronize(a); }
fn f147(a: &gpu::Stream) { let _: gpu::Result<bool> = <gpu::Stream>::is_idle(a); }
fn f148(a: &gpu::Stream) { let _: gpu::Result<gpu::Event> = <gpu::Stream>::record_event(a); }
fn f149(a: &gpu::Stream, b: &gpu::Event) { let _: gpu::Result<()> = <gpu::Stream>::wait(a, b); }
fn f150<E: From<gpu::Error>>(a: &gpu::Stream, b: impl FnOnce() -> Result<(), E>) { let _: Result<Option<std::time::Duration>, E> = <gpu::Stream>::time::<E>(a, b); }
fn f151() where gpu::Stream: Send + Sync + Clone {  }
fn as_cudarc() { let _ = gpu::Stream::as_cudarc; }
