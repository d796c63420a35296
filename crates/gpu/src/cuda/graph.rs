//! The driver's graphs.

use super::{Gpu, Unsettled, WHOLE_GPU};
use crate::error::Result;
use crate::graph::Launch;
use crate::lock;
use crate::module::Loaded;
use cudarc::driver::{CudaContext, CudaStream, sys};
use std::ptr::null_mut;
use std::sync::Arc;

pub(crate) struct Graph {
    context: Arc<CudaContext>,
    raw: sys::CUgraphExec,
    /// The last launch from each module, which must be asked about panics after every run.
    kernels: Vec<Unsettled>,
}

impl Gpu {
    /// Has the driver capture the launches, on a stream of their own.
    pub fn build_graph(&self, launches: &[Launch]) -> Result<Graph> {
        let mut parts = Vec::new();
        for launch in launches {
            let Loaded::Cuda(module) = &launch.module.loaded else {
                unreachable!("it is this GPU's")
            };
            parts.push((launch, module, module.interface.kernel(&launch.name)?));
        }
        if parts.iter().any(|(_, _, kernel)| kernel.makes_calls) {
            self.make_room_for_calls()?;
        }
        let _turn = lock(&WHOLE_GPU);
        let stream = self.check("make a stream", self.context.new_stream())?;
        let (handle, mode) =
            (stream.cu_stream(), sys::CUstreamCaptureMode::CU_STREAM_CAPTURE_MODE_RELAXED);
        let (mut plan, mut raw) = (null_mut(), null_mut());
        // SAFETY: nothing runs while a stream captures, and the capture is ended whatever happens.
        unsafe {
            self.call("start a graph", || sys::cuStreamBeginCapture_v2(handle, mode).result())?;
            let queued = parts.iter().try_for_each(|(launch, module, kernel)| {
                self.launch(
                    &stream,
                    module,
                    kernel,
                    launch.config,
                    launch.parameters.iter().map(Vec::as_slice),
                )
            });
            let ended =
                self.call("end a graph", || sys::cuStreamEndCapture(handle, &mut plan).result());
            let is_ours = |launch: &mut Unsettled| launch.stream == handle as usize;
            let kernels = lock(&self.unsettled).extract_if(.., is_ours).collect();
            let built = queued.and(ended).and_then(|()| {
                self.call("build a graph", || {
                    sys::cuGraphInstantiateWithFlags(&mut raw, plan, 0).result()
                })
            });
            if !plan.is_null() {
                sys::cuGraphDestroy(plan);
            }
            built.map(|()| Graph { context: self.context.clone(), raw, kernels })
        }
    }

    /// # Safety
    /// As for `Graph::launch`.
    pub unsafe fn launch_graph(&self, stream: &CudaStream, graph: &Graph) -> Result<()> {
        self.call("launch a graph", || unsafe {
            sys::cuGraphLaunch(graph.raw, stream.cu_stream()).result()
        })?;
        graph.kernels.iter().for_each(|last| self.unsettle(stream, &last.module, &last.kernel));
        Ok(())
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // SAFETY: the driver keeps a graph that is running until it ends.
        let _ =
            self.context.bind_to_thread().map(|()| unsafe { sys::cuGraphExecDestroy(self.raw) });
    }
}
