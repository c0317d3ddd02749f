//! The flags of every command that reads a level.

use skirmish::glam::Vec3;
use skirmish::import::{ImportSettings, Up};
use skirmish::navmesh::{BakeError, BakeSettings, JumpLimits};

use crate::flags::{bounds, non_negative, positive};

// All are optional, so that they can override a scenario's own settings.
#[derive(clap::Args, Clone, Debug, Default, PartialEq)]
#[command(next_help_heading = "Baking", allow_negative_numbers = true)]
pub struct BakeFlags {
    /// How far the mesh keeps from walls and drops [default: the agents' own, or 0.4]
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    agent_radius: Option<f32>,
    /// The headroom that an agent needs [default: the agents' own, or 1.8]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    agent_height: Option<f32>,
    /// The highest step that an agent walks up or down [default: 2/9 of its height]
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    max_climb: Option<f32>,
    /// The steepest ground that an agent walks on [default: 45]
    #[arg(long, value_name = "DEGREES", value_parser = non_negative)]
    max_slope: Option<f32>,
    /// The width of a voxel; smaller is more exact and slower [default: from the agent]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    cell_size: Option<f32>,
    /// The smallest difference in height that matters [default: half the cell size]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    cell_height: Option<f32>,
    /// The width of a tile [default: 64 cells]
    #[arg(long, value_name = "METRES", value_parser = positive)]
    tile_size: Option<f32>,
    /// Smaller islands, such as table tops, are dropped [default: 64 cells]
    #[arg(long, value_name = "SQUARE_METRES", value_parser = non_negative)]
    smallest_island: Option<f32>,
    /// Generates jumps over gaps up to this wide [default: 3 with another --jump flag, else none]
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    jump_distance: Option<f32>,
    /// Generates climbs and vaults up to this high [default: 1 with another --jump flag]
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    jump_up: Option<f32>,
    /// Generates drops down to this deep [default: 4 with another --jump flag]
    #[arg(long, value_name = "METRES", value_parser = non_negative)]
    jump_down: Option<f32>,
    /// Bakes only this box, in metres with Y up
    #[arg(long, value_name = "X0,Y0,Z0,X1,Y1,Z1", value_parser = bounds, allow_hyphen_values = true)]
    bounds: Option<(Vec3, Vec3)>,
    /// The axis that points up in the file [default: y]
    #[arg(long, value_name = "AXIS", ignore_case = true)]
    up: Option<Axis>,
    /// Metres in one of the file's units: 0.01 for centimetres [default: 1]
    #[arg(long, value_name = "FACTOR", value_parser = positive)]
    scale: Option<f32>,
    /// Takes the file's faces as the navmesh, without baking
    #[arg(long)]
    pub prebuilt: bool,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq)]
enum Axis {
    Y,
    Z,
}

impl BakeFlags {
    /// Overrides the settings that were given as flags.
    pub fn apply(&self, settings: &mut BakeSettings) {
        settings.agent_radius = self.agent_radius.unwrap_or(settings.agent_radius);
        settings.agent_height = self.agent_height.unwrap_or(settings.agent_height);
        settings.max_climb = self.max_climb.unwrap_or(settings.max_climb);
        settings.max_slope_degrees = self.max_slope.unwrap_or(settings.max_slope_degrees);
        settings.smallest_island = self.smallest_island.or(settings.smallest_island);
        settings.cell_size = self.cell_size.or(settings.cell_size);
        settings.cell_height = self.cell_height.or(settings.cell_height);
        settings.tile_size = self.tile_size.or(settings.tile_size);
        settings.bounds = self.bounds.map(<[Vec3; 2]>::from).or(settings.bounds);
        if self
            .jump_distance
            .or(self.jump_up)
            .or(self.jump_down)
            .is_some()
        {
            let own = settings.jumps.unwrap_or_default();
            settings.jumps = Some(JumpLimits::new(
                self.jump_distance.unwrap_or(own.distance),
                self.jump_up.unwrap_or(own.up),
                self.jump_down.unwrap_or(own.down),
            ));
        }
    }

    /// The defaults for an agent, overridden by the flags. The default climb follows the final
    /// height.
    pub fn for_agent(&self, radius: f32, height: f32) -> BakeSettings {
        let mut settings = BakeSettings::for_agent(radius, self.agent_height.unwrap_or(height));
        self.apply(&mut settings);
        settings
    }

    /// `settings`, with the axis and the scale replaced if they were given as flags.
    pub fn import(&self, mut settings: ImportSettings) -> ImportSettings {
        settings.up = match self.up {
            Some(Axis::Y) => Up::Y,
            Some(Axis::Z) => Up::Z,
            None => settings.up,
        };
        settings.scale = self.scale.unwrap_or(settings.scale);
        settings
    }

    /// Whether any flag says how to read a level's file.
    pub fn describes_a_file(&self) -> bool {
        self.up.is_some() || self.scale.is_some() || self.prebuilt
    }

    pub(super) fn sets_a_bake_setting(&self) -> bool {
        Self {
            up: None,
            scale: None,
            prebuilt: false,
            ..*self
        } != Self::default()
    }
}

/// The error's text, with the settings that it names spelt as their flags.
pub fn in_flags(error: &BakeError) -> String {
    const SPELLINGS: [(&str, &str); 13] = [
        ("agent_radius", "--agent-radius"),
        ("agent_height", "--agent-height"),
        ("max_climb", "--max-climb"),
        ("max_slope_degrees", "--max-slope"),
        ("cell_size", "--cell-size"),
        ("cell_height", "--cell-height"),
        ("tile_size", "--tile-size"),
        ("smallest_island", "--smallest-island"),
        ("jumps.", "--jump-"),
        ("widen bounds", "widen --bounds"),
        ("with bounds", "with --bounds"),
        ("level's scale", "level's --scale"),
        ("Y is up", "Y is up (see --up)"),
    ];
    SPELLINGS
        .iter()
        .fold(error.to_string(), |text, (setting, flag)| {
            text.replace(setting, flag)
        })
}
