//! Animation clips, and the pose of a node at any time in one.

use std::collections::BTreeMap;

use ::gltf::json::animation::{Interpolation, Property, Sampler};
use ::gltf::json::validation::Checked;
use glam::{DAffine3, DVec3, DVec4};

use super::nodes::unit_rotation;
use super::{Document, Node, in_item, item};
use crate::{Cause, limits};

/// A spline can move between two equal keys, so each span is sampled at least this many times.
const SAMPLES_IN_A_CURVE: usize = 4;
/// A stepped channel gets an extra key this many seconds before each jump, far less than any tick.
const JUMP_SECONDS: f32 = 1e-4;

#[derive(Clone, Debug)]
pub(crate) struct Clip {
    pub(crate) name: String,
    pub(crate) duration: f32,
    nodes: BTreeMap<usize, Channels>,
}

#[derive(Clone, Debug, Default)]
struct Channels {
    translation: Option<Channel>,
    rotation: Option<Channel>,
    scale: Option<Channel>,
}

#[derive(Clone, Debug)]
struct Channel {
    interpolation: Interpolation,
    times: Vec<f32>,
    /// One for each time or, in a spline, three: the in-tangent, the value and the out-tangent.
    values: Vec<DVec4>,
}

pub(crate) fn read_clips(document: &Document) -> Result<Vec<Clip>, Cause> {
    let clips = document
        .root
        .animations
        .iter()
        .enumerate()
        .map(|(index, animation)| {
            let name = animation.name.clone().unwrap_or_else(|| index.to_string());
            Clip::read(document, animation, name.clone())
                .map_err(|cause| in_item(format_args!("clip `{name}`"), cause))
        });
    clips.collect()
}

impl Clip {
    fn read(
        document: &Document,
        animation: &super::model::Animation,
        name: String,
    ) -> Result<Self, Cause> {
        let mut clip = Self {
            name,
            duration: 0.0,
            nodes: BTreeMap::new(),
        };
        for channel in &animation.channels {
            let Some(node) = channel.target.node else {
                continue;
            };
            item("node", &document.root.nodes, node)?;
            let Checked::Valid(
                property @ (Property::Translation | Property::Rotation | Property::Scale),
            ) = channel.target.path
            else {
                continue;
            };
            let channels = clip.nodes.entry(node).or_default();
            let slot = match property {
                Property::Translation => &mut channels.translation,
                Property::Rotation => &mut channels.rotation,
                _ => &mut channels.scale,
            };
            let sampler = item("sampler", &animation.samplers, channel.sampler)?;
            let channel = slot.insert(Channel::read(document, sampler, property)?);
            clip.duration = channel.times.iter().copied().fold(clip.duration, f32::max);
        }
        Ok(clip)
    }

    /// The nodes that the clip animates.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = usize> {
        self.nodes.keys().copied()
    }

    /// The times at which a track must sample this node, before it is refined.
    pub(crate) fn sample_times(&self, node: usize) -> impl Iterator<Item = f32> {
        let channels = self.nodes.get(&node).into_iter();
        channels
            .flat_map(|all| [&all.translation, &all.rotation, &all.scale])
            .flatten()
            .flat_map(Channel::sample_times)
    }

    /// The transform of `node`, whose index is `index`, relative to its parent.
    pub(crate) fn pose(&self, index: usize, node: &Node, time: f32) -> DAffine3 {
        let Some(channels) = self.nodes.get(&index) else {
            return node.transform;
        };
        let vector = |channel: &Channel| channel.sample(time, DVec4::lerp).truncate();
        let slerp = |from, to, fraction| {
            unit_rotation(from)
                .slerp(unit_rotation(to), fraction)
                .into()
        };
        let rotation = |channel: &Channel| unit_rotation(channel.sample(time, slerp));
        DAffine3::from_scale_rotation_translation(
            channels.scale.as_ref().map_or(node.scale, vector),
            channels.rotation.as_ref().map_or(node.rotation, rotation),
            channels
                .translation
                .as_ref()
                .map_or(node.translation, vector),
        )
    }
}

impl Channel {
    fn read(document: &Document, sampler: &Sampler, property: Property) -> Result<Self, Cause> {
        let malformed = |text: &str| Err(Cause::Malformed(text.to_owned()));
        let Checked::Valid(interpolation) = sampler.interpolation else {
            return malformed("a sampler has an unknown interpolation");
        };
        let times = document.read(sampler.input, ("keys", limits::KEYS), |[time]| time as f32)?;
        let limit = ("key values", 3 * limits::KEYS);
        let values = if property == Property::Rotation {
            document.read(sampler.output, limit, DVec4::from)?
        } else {
            document.read(sampler.output, limit, |value| {
                DVec3::from(value).extend(0.0)
            })?
        };
        let values_in_a_key = if interpolation == Interpolation::CubicSpline {
            3
        } else {
            1
        };
        if times.is_empty() || values.len() != times.len() * values_in_a_key {
            return malformed(&format!(
                "a channel has {} times and {} values",
                times.len(),
                values.len()
            ));
        }
        if !(times.iter().all(|time| time.is_finite())
            && values.iter().all(|value| value.is_finite()))
        {
            return malformed("a key is not finite");
        }
        if !times.is_sorted() {
            return malformed("the times of a channel's keys do not rise");
        }
        Ok(Self {
            interpolation,
            times,
            values,
        })
    }

    fn sample_times(&self) -> Vec<f32> {
        let mut times = self.times.clone();
        for span in self.times.windows(2) {
            match self.interpolation {
                Interpolation::Linear => {}
                Interpolation::Step => times.push((span[1] - JUMP_SECONDS).max(span[0])),
                Interpolation::CubicSpline => {
                    let step = (span[1] - span[0]) / SAMPLES_IN_A_CURVE as f32;
                    times.extend((1..SAMPLES_IN_A_CURVE).map(|at| span[0] + step * at as f32));
                }
            }
        }
        times
    }

    fn sample(&self, time: f32, blend: impl Fn(DVec4, DVec4, f64) -> DVec4) -> DVec4 {
        let spline = self.interpolation == Interpolation::CubicSpline;
        let value = |key: usize| self.values[if spline { 3 * key + 1 } else { key }];
        let next = self.times.partition_point(|&key_time| key_time <= time);
        let last = next.saturating_sub(1);
        if next == 0 || next == self.times.len() || self.interpolation == Interpolation::Step {
            return value(last);
        }
        let since_last = |time: f32| f64::from(time) - f64::from(self.times[last]);
        let span = since_last(self.times[next]);
        let fraction = since_last(time) / span;
        if !spline {
            return blend(value(last), value(next), fraction);
        }
        let (out_tangent, in_tangent) = (
            self.values[3 * last + 2] * span,
            self.values[3 * next] * span,
        );
        let rest = 1.0 - fraction;
        (value(last) * (1.0 + 2.0 * fraction) + out_tangent * fraction) * (rest * rest)
            + (value(next) * (1.0 + 2.0 * rest) - in_tangent * rest) * (fraction * fraction)
    }
}
