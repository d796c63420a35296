//! Pictures for the reader.

use anyhow::Result;
use gpu::SimOptions;
use judge::Trial;
use pictures::Picture;

/// Runs `work` with the simulator's checks off, since a picture is larger than any case.
pub fn unchecked<T>(trial: &Trial, work: impl FnOnce() -> T) -> T {
    trial.set_sim_options(SimOptions::default());
    let (result, _) = trial.logged(work);
    trial.set_sim_options(SimOptions::checked());
    result
}

/// Pixels that do not make a picture of that size are passed over: the verdict says what is wrong.
pub fn save(trial: &Trial, name: &str, pixels: Vec<u32>, width: u32, height: u32) -> Result<()> {
    let is_whole = pixels.len() == (width * height) as usize;
    let Some(path) = trial.picture_path(name).filter(|_| is_whole) else { return Ok(()) };
    Picture::rgb(pixels, width, height).save(&path)?;
    trial.note(format!("Your picture is in {}", path.display()));
    Ok(())
}
