//! The trace: where every actor is on every tick, as CSV.

use std::fmt::Display;
use std::path::Path;

use miette::Result;
use skirmish::glam::Vec3;

use crate::output_file::OutputFile;

pub struct Trace {
    file: OutputFile,
    /// Ticks a second.
    rate: u32,
}

impl Trace {
    pub fn create(path: &Path, rate: u32) -> Result<Self> {
        let mut file = OutputFile::create(path)?;
        file.write(|out| writeln!(out, "t,id,x,y,z,yaw_degrees"))?;
        Ok(Self { file, rate })
    }

    /// Adds an actor's pose after `tick` steps, with `yaw` in radians.
    pub fn row(&mut self, tick: u64, id: impl Display, position: Vec3, yaw: f32) -> Result<()> {
        let time = tick as f64 / f64::from(self.rate);
        let [x, y, z, yaw] =
            [position.x, position.y, position.z, yaw.to_degrees()].map(without_negative_zero);
        self.file
            .write(|out| writeln!(out, "{time:.4},{id},{x:.4},{y:.4},{z:.4},{yaw:.4}"))
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()
    }
}

/// A value that rounds to zero is printed `0.0000`, never `-0.0000`.
pub fn without_negative_zero(value: f32) -> f32 {
    if value.abs() <= 0.00005 { 0.0 } else { value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_have_seconds_and_degrees_to_four_decimals() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("trace.csv");
        let mut trace = Trace::create(&path, 30).unwrap();
        trace
            .row(
                31,
                7,
                Vec3::new(1.5, -1e-6, -2.0),
                std::f32::consts::FRAC_PI_2,
            )
            .unwrap();
        trace.finish().unwrap();
        let text = std::fs::read_to_string(path).unwrap();
        assert_eq!(
            text,
            "t,id,x,y,z,yaw_degrees\n1.0333,7,1.5000,0.0000,-2.0000,90.0000\n"
        );
    }
}
