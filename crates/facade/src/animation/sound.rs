//! Sounds: the game plays them, and the facade decides which may play.

use serde::{Deserialize, Serialize};

use crate::base::{ActorId, Fault, find_tag, found_in};
use crate::gas_lite::{Library, NameKind, SoundGroupId, Tag};

/// A sound that a montage, a cue or a tree can ask for by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct SoundDef {
    /// The sound group whose limits it shares. With none, it always plays.
    pub group: Option<String>,
    /// How long it counts against its group, above 0 and up to 1e9. Default 1.
    pub seconds: f32,
    /// Its loudness, for groups that stop the quietest. Default 1.
    pub volume: f32,
    /// Higher is kept longer, in groups that stop the lowest priority. Default 1.
    pub priority: f32,
    /// Cues that ask for it. A cue gets the sound of the nearest tag up its path.
    pub cues: Vec<String>,
}

impl Default for SoundDef {
    fn default() -> Self {
        Self {
            group: None,
            seconds: 1.0,
            volume: 1.0,
            priority: 1.0,
            cues: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Sound {
    pub def: SoundDef,
    pub group: Option<SoundGroupId>,
    pub cues: Vec<Tag>,
}

impl Sound {
    pub fn new(def: &SoundDef, library: &Library<ActorId>) -> Result<Self, Fault> {
        let group = |name| {
            found_in(
                library,
                NameKind::SoundGroup,
                name,
                library.sound_group(name),
            )
        };
        let cues = def.cues.iter().map(|cue| find_tag(library, cue));
        Ok(Self {
            def: def.clone(),
            group: def.group.as_deref().map(group).transpose()?,
            cues: cues.collect::<Result<_, _>>()?,
        })
    }
}
