//! DetourCrowd at the quality that its demo calls High.

use std::marker::PhantomData;
use std::ptr;

use glam::Vec3;
use miette::{Result, ensure, miette};
use recastnavigation_sys::*;

use super::{DetourMesh, DetourQuery, Owned, Partitioning, Tiling, bake};
use crate::field::{ACCELERATION, Field, HEIGHT, RADIUS, SPEED, TICK, Walker, Walking};
use crate::harness::Run;

/// The slot of avoidance settings that every agent uses.
const HIGH: u8 = 3;

/// The demo's agent: separation is off, and the rest is on.
const AGENT: dtCrowdAgentParams = dtCrowdAgentParams {
    radius: RADIUS,
    height: HEIGHT,
    maxAcceleration: ACCELERATION,
    maxSpeed: SPEED,
    collisionQueryRange: RADIUS * 12.0,
    pathOptimizationRange: RADIUS * 30.0,
    separationWeight: 0.0,
    updateFlags: (UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
        | UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE
        | UpdateFlags_DT_CROWD_OPTIMIZE_VIS
        | UpdateFlags_DT_CROWD_OPTIMIZE_TOPO) as u8,
    obstacleAvoidanceType: HIGH,
    queryFilterType: 0,
    userData: ptr::null_mut(),
};

pub struct DetourCrowd<'a> {
    crowd: Owned<dtCrowd>,
    agents: Vec<i32>,
    mesh: PhantomData<&'a DetourMesh>,
}

impl<'a> DetourCrowd<'a> {
    pub const NAME: &'static str = "DetourCrowd, High";

    /// Bakes the field, sends its walkers off and times a tick.
    pub fn time(field: &Field) -> Result<Run> {
        let mesh = bake(&field.level, Tiling::Whole, Partitioning::Watershed)?;
        field.time(DetourCrowd::new(&mesh, &field.walkers)?)
    }

    fn agents(&self) -> impl Iterator<Item = &dtCrowdAgent> {
        // SAFETY: the crowd accepted each of these agents, and changes them only in `tick`.
        (self.agents.iter()).map(|&agent| unsafe { &*dtCrowd_getAgent(self.crowd.raw(), agent) })
    }

    fn new(mesh: &'a DetourMesh, walkers: &[Walker]) -> Result<Self> {
        let query = DetourQuery::new(mesh)?;
        let on_mesh = |point| {
            query
                .nearest(point)
                .ok_or_else(|| miette!("{point} is off Detour's mesh"))
        };
        // SAFETY: the crowd borrows the mesh for as long as it lives and only reads it, the slot
        // `HIGH` exists, and every point is three floats.
        unsafe {
            let crowd = Owned::new(dtAllocCrowd(), dtFreeCrowd);
            ensure!(
                dtCrowd_init(crowd.raw(), walkers.len() as i32, RADIUS, mesh.mesh.raw()),
                "DetourCrowd did not start"
            );
            let avoidance = dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 7,
                adaptiveRings: 3,
                adaptiveDepth: 3,
                ..*dtCrowd_getObstacleAvoidanceParams(crowd.raw(), 0)
            };
            dtCrowd_setObstacleAvoidanceParams(crowd.raw(), HIGH.into(), &avoidance);
            let agents = walkers.iter().map(|walker| {
                let ((_, start), (polygon, goal)) = (on_mesh(walker.start)?, on_mesh(walker.goal)?);
                let agent = dtCrowd_addAgent(crowd.raw(), start.as_ptr(), &AGENT);
                ensure!(
                    dtCrowd_requestMoveTarget(crowd.raw(), agent, polygon, goal.as_ptr()),
                    "DetourCrowd refused an agent"
                );
                Ok(agent)
            });
            Ok(Self {
                agents: agents.collect::<Result<_>>()?,
                crowd,
                mesh: PhantomData,
            })
        }
    }
}

impl Walking for DetourCrowd<'_> {
    fn tick(&mut self) {
        // SAFETY: the crowd was started by `new`, and the debug record may be null.
        unsafe { dtCrowd_update(self.crowd.raw(), TICK, ptr::null_mut()) }
    }

    fn positions(&self) -> Vec<Vec3> {
        self.agents().map(|agent| agent.npos.into()).collect()
    }

    fn backlog(&self) -> usize {
        let waiting = [
            MoveRequestState_DT_CROWDAGENT_TARGET_REQUESTING,
            MoveRequestState_DT_CROWDAGENT_TARGET_WAITING_FOR_QUEUE,
            MoveRequestState_DT_CROWDAGENT_TARGET_WAITING_FOR_PATH,
        ];
        (self
            .agents()
            .filter(|agent| waiting.contains(&agent.targetState.into())))
        .count()
    }
}
