//! Validates a montage, and builds its timeline.

use crate::error::check;
use crate::hash::Fnv;
use crate::root::{RootSample, root_track};
use crate::sections::{Link, Sections};
use crate::{
    MAX_ITEMS, MAX_LENGTH, MontageDef, MontageError, Pose, TargetId, Track, Translation, WarpWindow,
};
use std::{fmt, sync::Arc};

/// A validated montage. Cloning is cheap.
#[doc(alias = "AnimMontage")]
#[derive(Debug)]
pub struct Montage<N = String, W = N> {
    definition: Arc<MontageDef<N, W>>,
    pub(crate) timeline: Arc<Timeline>,
}

impl<N, W> Clone for Montage<N, W> {
    fn clone(&self) -> Self {
        Self {
            definition: self.definition.clone(),
            timeline: self.timeline.clone(),
        }
    }
}

impl<N, W> Montage<N, W> {
    /// Validates a definition.
    ///
    /// # Errors
    /// Names the first field that is out of range, unknown or in conflict with another.
    pub fn new(definition: MontageDef<N, W>) -> Result<Self, MontageError> {
        let timeline = Arc::new(Timeline::new(&definition)?);
        Ok(Self {
            definition: Arc::new(definition),
            timeline,
        })
    }

    /// Its definition. Events index the lists in it.
    pub fn definition(&self) -> &MontageDef<N, W> {
        &self.definition
    }

    /// Its length, in clip seconds.
    pub fn length(&self) -> f32 {
        self.timeline.length
    }

    /// The payload of the notify that an event names.
    pub fn notify(&self, index: usize) -> Option<&N> {
        self.definition
            .notifies
            .get(index)
            .map(|notify| &notify.payload)
    }

    /// The payload of the notify window that an event names.
    pub fn window(&self, index: usize) -> Option<&W> {
        self.definition
            .windows
            .get(index)
            .map(|window| &window.payload)
    }

    /// The authored root pose at a clip time. Its yaw is not wrapped.
    pub fn root_at(&self, time: f32) -> Pose {
        let sample = self.timeline.root.sample(time);
        Pose::new(sample.position, sample.yaw)
    }

    /// Whether it moves or turns the character: it has root keys or a warp window.
    pub fn has_root_motion(&self) -> bool {
        self.timeline.has_root_motion
    }

    /// A hash of everything but the payloads and section names. It is the same on every platform.
    pub fn fingerprint(&self) -> u64 {
        self.timeline.fingerprint
    }
}

/// An event on the timeline. At equal times, events are raised in the order of these variants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mark {
    End(usize),
    WarpEnd(usize),
    Notify(usize),
    Begin(usize),
    WarpBegin(usize),
}

/// A warp window with the root samples that every step of it needs.
#[derive(Debug)]
pub(crate) struct Warp {
    pub window: WarpWindow,
    pub target: TargetId,
    pub at_start: RootSample,
    pub at_end: RootSample,
    /// The sample that must land on the target: that of the window's end or of the clip's.
    pub at_landing: RootSample,
}

/// The part of a montage that a player needs. It has no payloads, so the player is not generic over
/// them.
#[derive(Debug)]
pub(crate) struct Timeline {
    pub length: f32,
    pub blend_in: f32,
    pub blend_out: f32,
    pub sections: Sections,
    pub root: Track<RootSample>,
    pub marks: Vec<(f32, Mark)>,
    pub windows: Vec<(f32, f32)>,
    pub warps: Vec<Warp>,
    pub has_root_motion: bool,
    pub fingerprint: u64,
}

impl Timeline {
    fn new<N, W>(definition: &MontageDef<N, W>) -> Result<Self, MontageError> {
        check_definition(definition)?;
        let sections = Sections::new(&definition.sections, definition.length)?;
        let root = root_track(&definition.root)?;
        let warps = definition.warps.iter().map(|window| {
            let landing = if window.land_at_clip_end {
                sections.end_of_run(window.end)
            } else {
                window.end
            };
            Warp {
                window: window.clone(),
                target: TargetId::new(&window.target),
                at_start: root.sample(window.start),
                at_end: root.sample(window.end),
                at_landing: root.sample(landing),
            }
        });
        Ok(Self {
            length: definition.length,
            blend_in: definition.blend_in,
            blend_out: definition.blend_out,
            marks: marks(definition),
            windows: definition
                .windows
                .iter()
                .map(|window| (window.start, window.end))
                .collect(),
            warps: warps.collect(),
            has_root_motion: !definition.root.is_empty() || !definition.warps.is_empty(),
            fingerprint: fingerprint(definition, &sections),
            sections,
            root,
        })
    }

    /// The time of the first mark after `time`.
    pub fn next_mark(&self, time: f32) -> f32 {
        let next = self.marks.partition_point(|mark| mark.0 <= time);
        self.marks.get(next).map_or(f32::INFINITY, |mark| mark.0)
    }

    pub fn marks_at(&self, time: f32) -> impl Iterator<Item = Mark> {
        let first = self.marks.partition_point(|mark| mark.0 < time);
        self.marks[first..]
            .iter()
            .take_while(move |mark| mark.0 == time)
            .map(|mark| mark.1)
    }
}

fn marks<N, W>(definition: &MontageDef<N, W>) -> Vec<(f32, Mark)> {
    let mut marks = Vec::new();
    for (index, notify) in definition.notifies.iter().enumerate() {
        marks.push((notify.time, Mark::Notify(index)));
    }
    for (index, window) in definition.windows.iter().enumerate() {
        marks.extend([
            (window.start, Mark::Begin(index)),
            (window.end, Mark::End(index)),
        ]);
    }
    for (index, warp) in definition.warps.iter().enumerate() {
        marks.extend([
            (warp.start, Mark::WarpBegin(index)),
            (warp.end, Mark::WarpEnd(index)),
        ]);
    }
    // `abs` because -0 would sort before 0.
    marks.sort_by(|a, b| a.0.abs().total_cmp(&b.0.abs()).then(a.1.cmp(&b.1)));
    marks
}

fn check_span(
    field: fmt::Arguments,
    start: f32,
    end: f32,
    length: f32,
) -> Result<(), MontageError> {
    check(format_args!("{field}.start"), start, 0.0, length)?;
    check(format_args!("{field}.end"), end, 0.0, length)?;
    if start < end {
        return Ok(());
    }
    Err(MontageError::EmptyWindow {
        field: field.to_string(),
        start,
        end,
    })
}

fn check_definition<N, W>(definition: &MontageDef<N, W>) -> Result<(), MontageError> {
    let MontageDef {
        length,
        sections,
        notifies,
        windows,
        warps,
        ..
    } = definition;
    let counts = [
        ("sections", sections.len()),
        ("notifies", notifies.len()),
        ("windows", windows.len()),
        ("warps", warps.len()),
    ];
    if let Some((field, count)) = counts.into_iter().find(|list| list.1 > MAX_ITEMS) {
        return Err(MontageError::TooMany { field, count });
    }
    check("length", *length, 0.001, MAX_LENGTH)?;
    check("blend_in", definition.blend_in, 0.0, MAX_LENGTH)?;
    check("blend_out", definition.blend_out, 0.0, MAX_LENGTH)?;
    for (index, notify) in notifies.iter().enumerate() {
        check(
            format_args!("notifies[{index}].time"),
            notify.time,
            0.0,
            *length,
        )?;
    }
    for (index, window) in windows.iter().enumerate() {
        check_span(
            format_args!("windows[{index}]"),
            window.start,
            window.end,
            *length,
        )?;
    }
    for (second, warp) in warps.iter().enumerate() {
        check_warp(second, warp, *length)?;
        let conflicts = |other: &WarpWindow| {
            let are_complementary =
                other.moves() != warp.moves() && !(other.turns() && warp.turns());
            other.start < warp.end && warp.start < other.end && !are_complementary
        };
        if let Some(first) = warps[..second].iter().position(conflicts) {
            return Err(MontageError::OverlappingWarps { first, second });
        }
    }
    Ok(())
}

fn check_warp(index: usize, warp: &WarpWindow, length: f32) -> Result<(), MontageError> {
    /// Far above any real distance, ratio or rate, and low enough that products stay finite.
    const HUGE: f32 = 1e6;
    check_span(format_args!("warps[{index}]"), warp.start, warp.end, length)?;
    let field =
        |name, value, min, max| check(format_args!("warps[{index}].{name}"), value, min, max);
    field("stop_distance", warp.stop_distance, 0.0, HUGE)?;
    field("max_distance", warp.max_distance, 0.0, HUGE)?;
    field("max_speed_ratio", warp.max_speed_ratio, 0.0, HUGE)?;
    field("max_rate_degrees", warp.max_rate_degrees, 0.0, HUGE)?;
    field("time_multiplier", warp.time_multiplier, 1e-6, 1.0)?;
    if let Translation::Scale(x, y, z) = warp.translation {
        [x, y, z]
            .into_iter()
            .try_for_each(|scale| field("translation", scale, -HUGE, HUGE))?;
    }
    if warp.needs_target() && warp.target.is_empty() {
        return Err(MontageError::NoTarget { index });
    }
    Ok(())
}

fn fingerprint<N, W>(definition: &MontageDef<N, W>, sections: &Sections) -> u64 {
    let MontageDef {
        length,
        blend_in,
        blend_out,
        root,
        notifies,
        windows,
        warps,
        ..
    } = definition;
    let mut hash = Fnv::START.floats(&[*length, *blend_in, *blend_out]);
    for count in [
        sections.parts.len(),
        root.len(),
        notifies.len(),
        windows.len(),
        warps.len(),
    ] {
        hash = hash.word(count as u64);
    }
    for part in &sections.parts {
        let link = if let Link::To(to) = part.link {
            to.into()
        } else {
            u64::MAX
        };
        hash = hash.floats(&[part.start]).word(link);
    }
    for key in root {
        hash = hash
            .floats(&[key.time, key.yaw_degrees])
            .floats(&key.position.to_array());
    }
    hash = notifies
        .iter()
        .fold(hash, |hash, notify| hash.floats(&[notify.time]));
    hash = windows.iter().fold(hash, |hash, window| {
        hash.floats(&[window.start, window.end])
    });
    for warp in warps {
        hash = match warp.translation {
            Translation::Off => hash.word(0),
            Translation::Skew => hash.word(1),
            Translation::Simple => hash.word(2),
            Translation::Scale(x, y, z) => hash.word(3).floats(&[x, y, z]),
        };
        hash = hash
            .word(TargetId::new(&warp.target).0)
            .bytes(&[warp.rotation as u8, warp.aim as u8, warp.easing as u8])
            .bytes(&[warp.ignore_vertical.into(), warp.land_at_clip_end.into()])
            .floats(&[warp.start, warp.end, warp.stop_distance, warp.max_distance])
            .floats(&[
                warp.max_speed_ratio,
                warp.time_multiplier,
                warp.max_rate_degrees,
            ]);
    }
    hash.0
}
