// Skirmish: enemy AI for any engine or game server. README.md has these rules in full.
//
// - Every call returns a status, and skirmish_last_error() says why one failed.
// - Free each handle with skirmish_destroy. A handle or an id of 0 names nothing, and is allowed
//   only where a name ends in _or_none. Null is allowed only where one ends in _or_null,
//   and for an array of no items.
// - Text is UTF-8 and ends in NUL. Whatever you pass is copied, and you keep it.
// - Results go into your buffers. `count` gets the number of items, or of bytes with the NUL, that
//   there are, even if `capacity` is too small. Pass NULL and 0 to ask for that alone.
// - `item_size` is the sizeof one item. Fill a struct of settings with its skirmish_default_*
//   call first. These let a later library work with a program that was compiled today.
// - Names in results stay valid for as long as the library is loaded.
// - Any thread may make any call. While one call changes a handle, others on it are refused.
//
// Written by `cargo xtask ffi generate`, from the source of crates/ffi.

#ifndef SKIRMISH_H
#define SKIRMISH_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/// How a call ended. For anything but success, `skirmish_last_error` says why.
enum SkirmishStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It succeeded.
    SKIRMISH_STATUS_OK,
    /// A pointer is null or misaligned.
    SKIRMISH_STATUS_BAD_POINTER,
    /// A handle or an id names nothing, or a thing of another kind.
    SKIRMISH_STATUS_STALE,
    /// A buffer is too short. The count that it needs has been written.
    SKIRMISH_STATUS_SHORT_BUFFER,
    /// Text is not UTF-8.
    SKIRMISH_STATUS_BAD_TEXT,
    /// A name is unknown, or a number is out of range or not finite.
    SKIRMISH_STATUS_INVALID,
    /// The two halves of a step did not take turns.
    SKIRMISH_STATUS_OUT_OF_ORDER,
    /// Another thread, or the call that this one is inside, is using the handle.
    SKIRMISH_STATUS_BUSY,
    /// The game's rules do not allow it now, as when an ability is on cooldown.
    SKIRMISH_STATUS_REFUSED,
    /// A file cannot be read, or has mistakes.
    SKIRMISH_STATUS_BAD_FILE,
    /// A save is damaged, or is for other definitions or ground.
    SKIRMISH_STATUS_BAD_SAVE,
    /// A fault in Skirmish. If the call was changing a handle, that can now only be destroyed.
    SKIRMISH_STATUS_PANIC,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishStatus SkirmishStatus;
#else
typedef uint32_t SkirmishStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a link is crossed.
enum SkirmishLinkKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Over a gap.
    SKIRMISH_LINK_KIND_JUMP,
    /// Down from a ledge.
    SKIRMISH_LINK_KIND_DROP,
    /// Up or down a ladder.
    SKIRMISH_LINK_KIND_LADDER,
    /// Through a door.
    SKIRMISH_LINK_KIND_DOOR,
    /// Over a low wall.
    SKIRMISH_LINK_KIND_VAULT,
    /// Up onto a ledge.
    SKIRMISH_LINK_KIND_CLIMB,
    /// A ride between two stops of a platform.
    SKIRMISH_LINK_KIND_PLATFORM,
    /// A kind of the game's own, with a number.
    SKIRMISH_LINK_KIND_CUSTOM,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishLinkKind SkirmishLinkKind;
#else
typedef uint32_t SkirmishLinkKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The axis that points up in a file.
enum SkirmishUpAxis
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// As in glTF and most OBJ exports.
    SKIRMISH_UP_AXIS_Y,
    /// As in CAD tools.
    SKIRMISH_UP_AXIS_Z,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishUpAxis SkirmishUpAxis;
#else
typedef uint32_t SkirmishUpAxis;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How far a path gets.
enum SkirmishPathEnd
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// All the way.
    SKIRMISH_PATH_END_GOAL,
    /// To the nearest point that can be reached.
    SKIRMISH_PATH_END_PARTIAL,
    /// Nowhere, since there is no mesh near the start. The path has no corners.
    SKIRMISH_PATH_END_NO_PATH,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishPathEnd SkirmishPathEnd;
#else
typedef uint32_t SkirmishPathEnd;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The kind of a shape.
enum SkirmishShapeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A box, which may be turned about the vertical.
    SKIRMISH_SHAPE_KIND_BOX,
    /// An upright cylinder, whose radius is `half_extents.x`.
    SKIRMISH_SHAPE_KIND_CYLINDER,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishShapeKind SkirmishShapeKind;
#else
typedef uint32_t SkirmishShapeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Who moves an agent.
enum SkirmishAgentControl
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The crowd steers and moves it.
    SKIRMISH_AGENT_CONTROL_CROWD,
    /// The crowd steers it. The game applies its wanted velocity, and sets its pose.
    SKIRMISH_AGENT_CONTROL_STEERED,
    /// The game alone, as for a player. Others avoid it and cannot push it.
    SKIRMISH_AGENT_CONTROL_GAME,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishAgentControl SkirmishAgentControl;
#else
typedef uint32_t SkirmishAgentControl;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a walker is doing, or why it does not move.
enum SkirmishMoveStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It has nowhere to go.
    SKIRMISH_MOVE_STATUS_IDLE,
    /// It stands firm against passers-by.
    SKIRMISH_MOVE_STATUS_HOLDING,
    /// Its route has not been searched for yet.
    SKIRMISH_MOVE_STATUS_WAITING_FOR_ROUTE,
    /// It is on its way.
    SKIRMISH_MOVE_STATUS_MOVING,
    /// It waits its turn, or is making way.
    SKIRMISH_MOVE_STATUS_QUEUEING,
    /// Bodies that will not move shut every way round.
    SKIRMISH_MOVE_STATUS_BLOCKED,
    /// It is at its goal.
    SKIRMISH_MOVE_STATUS_ARRIVED,
    /// It stands next to others who fill its goal.
    SKIRMISH_MOVE_STATUS_GATHERED,
    /// It is as near as it can get.
    SKIRMISH_MOVE_STATUS_PARTIAL_ROUTE_ENDED,
    /// There is no route to its goal.
    SKIRMISH_MOVE_STATUS_NO_ROUTE,
    /// It is crossing a link.
    SKIRMISH_MOVE_STATUS_ON_LINK,
    /// Root motion or a knock-back moves it.
    SKIRMISH_MOVE_STATUS_DRIVEN,
    /// It is off its navmesh, and walks back if there is any near.
    SKIRMISH_MOVE_STATUS_OFF_SURFACE,
    /// The ground under it is not loaded.
    SKIRMISH_MOVE_STATUS_GROUND_UNLOADED,
    /// It takes no part, as when it is dead or disabled.
    SKIRMISH_MOVE_STATUS_INACTIVE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishMoveStatus SkirmishMoveStatus;
#else
typedef uint32_t SkirmishMoveStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What happened to an agent.
enum SkirmishAgentEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A kind that has no name here.
    SKIRMISH_AGENT_EVENT_KIND_OTHER,
    /// It came to its goal.
    SKIRMISH_AGENT_EVENT_KIND_ARRIVED,
    /// It stopped next to others who fill its goal.
    SKIRMISH_AGENT_EVENT_KIND_GATHERED,
    /// It came to the end of a route that stops short of the goal.
    SKIRMISH_AGENT_EVENT_KIND_PARTIAL_ROUTE_ENDED,
    /// There is no route, and it has stopped trying.
    SKIRMISH_AGENT_EVENT_KIND_NO_ROUTE,
    /// It has made no headway for a while.
    SKIRMISH_AGENT_EVENT_KIND_BLOCKED,
    /// It got a new route to the same goal.
    SKIRMISH_AGENT_EVENT_KIND_REPLANNED,
    /// It came to the start of a link.
    SKIRMISH_AGENT_EVENT_KIND_LINK_REACHED,
    /// It came to the end of a link.
    SKIRMISH_AGENT_EVENT_KIND_LINK_FINISHED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishAgentEventKind SkirmishAgentEventKind;
#else
typedef uint32_t SkirmishAgentEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What is moved along a probe.
enum SkirmishProbeKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A point.
    SKIRMISH_PROBE_KIND_RAY,
    /// A ball, whose radius is `half_extents.x`.
    SKIRMISH_PROBE_KIND_SPHERE,
    /// A box along the world's axes.
    SKIRMISH_PROBE_KIND_BOX,
    /// A standing capsule, whose radius is `half_extents.x`. Its height includes the caps.
    SKIRMISH_PROBE_KIND_CAPSULE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishProbeKind SkirmishProbeKind;
#else
typedef uint32_t SkirmishProbeKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What happened to an actor. Each kind names the fields that it sets, and the rest are zero or
/// empty. A later release may add kinds.
enum SkirmishEventKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A kind that has no name here. The event's text says what it is.
    SKIRMISH_EVENT_KIND_OTHER,
    /// It was added, as the archetype `name`.
    SKIRMISH_EVENT_KIND_SPAWNED,
    /// It was removed.
    SKIRMISH_EVENT_KIND_REMOVED,
    /// Its `sense` reported `target`, or a noise that nobody made, at `position`.
    SKIRMISH_EVENT_KIND_SENSED,
    /// Its awareness of `target`, at `position`, passed the first threshold.
    SKIRMISH_EVENT_KIND_SUSPECTED,
    /// It lost sight of `target`.
    SKIRMISH_EVENT_KIND_LOST,
    /// It no longer remembers `target`.
    SKIRMISH_EVENT_KIND_FORGOT,
    /// Its tree entered the node called `name`.
    SKIRMISH_EVENT_KIND_BRANCH,
    /// The decorator `detail`, on the node `name`, aborted what it was doing.
    SKIRMISH_EVENT_KIND_ABORTED,
    /// It got its turn against `target`, from the pool `name`.
    SKIRMISH_EVENT_KIND_TOKEN_TAKEN,
    /// That turn is over: `target` and `name`.
    SKIRMISH_EVENT_KIND_TOKEN_RETURNED,
    /// The move with `ticket`, which the game ordered, ended with `outcome`.
    SKIRMISH_EVENT_KIND_MOVE_ENDED,
    /// It planned its route again.
    SKIRMISH_EVENT_KIND_REPLANNED,
    /// It is crossing a `link` from `position` to `vector`. `fixture` is the link if the game
    /// added it, and `number` that of a custom kind.
    SKIRMISH_EVENT_KIND_LINK,
    /// It started the ability `name`.
    SKIRMISH_EVENT_KIND_ABILITY,
    /// Its ability `name` ended; `flag` says whether it was cut short.
    SKIRMISH_EVENT_KIND_ABILITY_ENDED,
    /// It started the montage `name`.
    SKIRMISH_EVENT_KIND_MONTAGE,
    /// Its montage reached the notify `name`.
    SKIRMISH_EVENT_KIND_NOTIFY,
    /// The window `name` of its montage opened or closed; `flag` says whether it is open.
    SKIRMISH_EVENT_KIND_WINDOW,
    /// It launched projectile `number` at `target`, from `position` with the velocity `vector`.
    SKIRMISH_EVENT_KIND_FIRED,
    /// Its projectile `number` ended at `position`, on `target` if it met a body.
    SKIRMISH_EVENT_KIND_IMPACT,
    /// It struck the area within `amount` metres of `position`.
    SKIRMISH_EVENT_KIND_BLAST,
    /// It took `amount` of health from `target`, by the ability `name`.
    SKIRMISH_EVENT_KIND_HIT,
    /// It lost `amount` of health to nobody else.
    SKIRMISH_EVENT_KIND_HURT,
    /// `target` blocked its attack.
    SKIRMISH_EVENT_KIND_BLOCKED,
    /// It died; `target` is its killer, if anyone else was.
    SKIRMISH_EVENT_KIND_DIED,
    /// It is no longer dead.
    SKIRMISH_EVENT_KIND_REVIVED,
    /// The cosmetic cue `name`, with its `cue_phase`, `position` and `amount`. `target` caused it.
    SKIRMISH_EVENT_KIND_CUE,
    /// Play the sound `name` at it. In a group it has the id `sound`, and `stopped_sound` must
    /// stop to make room.
    SKIRMISH_EVENT_KIND_SOUND,
    /// Something asked of it went wrong. The event's text says what.
    SKIRMISH_EVENT_KIND_WARNING,
    /// Its tree has handed the game the declared task `name`, and waits for `ticket` to finish.
    SKIRMISH_EVENT_KIND_TASK_STARTED,
    /// Its tree no longer wants the task `name` with `ticket`.
    SKIRMISH_EVENT_KIND_TASK_ABORTED,
    /// Its projectile `number` went by `target`, nearest at `position`.
    SKIRMISH_EVENT_KIND_NEAR_MISS,
    /// The area within `amount` metres of `position` will go off in `seconds`.
    SKIRMISH_EVENT_KIND_BLAST_PLACED,
    /// It summoned `target`.
    SKIRMISH_EVENT_KIND_SUMMONED,
    /// It is the first of its team to see a thing tagged `name` at `position`, on `target`.
    SKIRMISH_EVENT_KIND_NOTICED,
    /// It has come to the door `fixture` at `position`, and begins to open it.
    SKIRMISH_EVENT_KIND_DOOR_OPENING,
    /// It has opened the door `fixture` at `position`.
    SKIRMISH_EVENT_KIND_DOOR_OPENED,
    /// The door `fixture` at `position`, which it opened, has shut again.
    SKIRMISH_EVENT_KIND_DOOR_SHUT,
    /// It has stepped onto `platform`.
    SKIRMISH_EVENT_KIND_BOARDED,
    /// It is stepping off `platform`.
    SKIRMISH_EVENT_KIND_ALIGHTED,
    /// It has taken its place at slot `number` of `smart_object`, whose definition is `name`.
    SKIRMISH_EVENT_KIND_USED,
    /// It no longer uses slot `number` of `smart_object`.
    SKIRMISH_EVENT_KIND_VACATED,
    /// It has taken over as the leader of its squad.
    SKIRMISH_EVENT_KIND_PROMOTED,
    /// Its role in its squad is now `name`, which may be empty.
    SKIRMISH_EVENT_KIND_ROLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishEventKind SkirmishEventKind;
#else
typedef uint32_t SkirmishEventKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// A way to learn of others.
enum SkirmishSense
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A cone and a ray.
    SKIRMISH_SENSE_SIGHT,
    /// Noises.
    SKIRMISH_SENSE_HEARING,
    /// Being hurt.
    SKIRMISH_SENSE_DAMAGE,
    /// Being bumped into.
    SKIRMISH_SENSE_TOUCH,
    /// Being told by a teammate.
    SKIRMISH_SENSE_TEAM,
    /// A guess at where an actor will be.
    SKIRMISH_SENSE_PREDICTION,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishSense SkirmishSense;
#else
typedef uint32_t SkirmishSense;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a move ended.
enum SkirmishMoveOutcome
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// The actor is within the radius of its goal.
    SKIRMISH_MOVE_OUTCOME_ARRIVED,
    /// Others stand on the goal, and the actor has joined them.
    SKIRMISH_MOVE_OUTCOME_GATHERED,
    /// It is as near as it can get to a goal that cannot be reached.
    SKIRMISH_MOVE_OUTCOME_PARTIAL,
    /// There is no route.
    SKIRMISH_MOVE_OUTCOME_NO_ROUTE,
    /// It was boxed in for too long.
    SKIRMISH_MOVE_OUTCOME_BLOCKED,
    /// The actor that it was following was removed.
    SKIRMISH_MOVE_OUTCOME_GOAL_GONE,
    /// The actor that it was following is not where it was last sensed.
    SKIRMISH_MOVE_OUTCOME_GOAL_LOST,
    /// Another move replaced it, or it was cancelled.
    SKIRMISH_MOVE_OUTCOME_ABORTED,
    /// It cannot walk, as when it is dead or moved by the game alone.
    SKIRMISH_MOVE_OUTCOME_UNABLE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishMoveOutcome SkirmishMoveOutcome;
#else
typedef uint32_t SkirmishMoveOutcome;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What a cue tells of.
enum SkirmishCuePhase
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// A one-off, such as a hit.
    SKIRMISH_CUE_PHASE_EXECUTED,
    /// A lasting effect became active.
    SKIRMISH_CUE_PHASE_ADDED,
    /// A lasting effect became inactive.
    SKIRMISH_CUE_PHASE_REMOVED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishCuePhase SkirmishCuePhase;
#else
typedef uint32_t SkirmishCuePhase;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// Which field of a value is in use.
enum SkirmishValueKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// None. Writing it clears a key.
    SKIRMISH_VALUE_KIND_UNSET,
    /// `flag`, for a `Bool`.
    SKIRMISH_VALUE_KIND_FLAG,
    /// `integer`, for an `Int`. A `Float` takes it too.
    SKIRMISH_VALUE_KIND_INTEGRAL,
    /// `number`, for a `Float`.
    SKIRMISH_VALUE_KIND_NUMBER,
    /// `text`, for a `Name` or a `String`, and for the name of an `Enum`, a `Class` or a `Tag`.
    SKIRMISH_VALUE_KIND_TEXT,
    /// `vector`, for a `Vector`, and for a `Rotator` as radians of pitch, yaw and roll.
    SKIRMISH_VALUE_KIND_VECTOR,
    /// `actor`, for an `Object`.
    SKIRMISH_VALUE_KIND_ACTOR,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishValueKind SkirmishValueKind;
#else
typedef uint32_t SkirmishValueKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What one actor thinks of another.
enum SkirmishAttitude
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Whatever their teams say.
    SKIRMISH_ATTITUDE_BY_TEAM,
    /// On the same side.
    SKIRMISH_ATTITUDE_FRIENDLY,
    /// On no side.
    SKIRMISH_ATTITUDE_NEUTRAL,
    /// An enemy.
    SKIRMISH_ATTITUDE_HOSTILE,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishAttitude SkirmishAttitude;
#else
typedef uint32_t SkirmishAttitude;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// How a door stands.
enum SkirmishDoorState
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It is ground like any other.
    SKIRMISH_DOOR_STATE_OPEN,
    /// Those who may open doors do so.
    SKIRMISH_DOOR_STATE_SHUT,
    /// Only those who have its key open it.
    SKIRMISH_DOOR_STATE_LOCKED,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishDoorState SkirmishDoorState;
#else
typedef uint32_t SkirmishDoorState;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The kind of a fixture.
enum SkirmishFixtureKind
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// It cuts the navmeshes.
    SKIRMISH_FIXTURE_KIND_OBSTACLE,
    /// It gives the ground in it another type.
    SKIRMISH_FIXTURE_KIND_VOLUME,
    /// It joins two points.
    SKIRMISH_FIXTURE_KIND_LINK,
    /// It opens and shuts.
    SKIRMISH_FIXTURE_KIND_DOOR,
    /// More triangles.
    SKIRMISH_FIXTURE_KIND_SCENERY,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishFixtureKind SkirmishFixtureKind;
#else
typedef uint32_t SkirmishFixtureKind;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// What makes a platform move.
enum SkirmishPlatformService
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : uint32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
    /// Like a lift, it goes to the stops at which it is called.
    SKIRMISH_PLATFORM_SERVICE_ON_CALL,
    /// Like a ferry, it goes from the first waypoint to the last and back.
    SKIRMISH_PLATFORM_SERVICE_BACK_AND_FORTH,
    /// It goes on from the last waypoint to the first.
    SKIRMISH_PLATFORM_SERVICE_LOOP,
    /// The game moves it, and the waypoints are only its stops.
    SKIRMISH_PLATFORM_SERVICE_GAME,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum SkirmishPlatformService SkirmishPlatformService;
#else
typedef uint32_t SkirmishPlatformService;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

/// The settings of an off-mesh link.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// How it is crossed. By default with a jump.
    SkirmishLinkKind kind;
    /// The cost of crossing, in metres of plain ground. By default 0, for its length.
    float cost;
    /// The number of a custom kind.
    uint16_t custom_kind;
    /// How many may be on it at once. By default 0, for as many as fit.
    uint16_t capacity;
    /// Whether it also leads back. Default false.
    bool is_two_way;
} SkirmishLinkDef;

/// Files in memory, in place of the disk.
typedef uint64_t SkirmishFiles;

/// Checked archetypes, trees, queries and abilities, from data files.
typedef uint64_t SkirmishDefinitions;

/// A set of collision channels. The definitions can name more.
typedef uint32_t SkirmishChannels;

/// Definitions together with a level and a cast.
typedef uint64_t SkirmishScenario;

/// What triangles are made of.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// The channels that they block. Default: all.
    SkirmishChannels blocks;
    /// Their type of ground. Default 0, for plain ground.
    uint8_t area;
    /// Whether anyone may stand on them. Default true.
    bool is_walkable;
} SkirmishSurfaceDef;

/// The triangles of a level.
typedef uint64_t SkirmishScenery;

/// A point or a direction, in metres. Y is up, forward is -Z, and the axes are right-handed.
typedef struct {
    /// To the right.
    float x;
    /// Up.
    float y;
    /// Backwards.
    float z;
} SkirmishVec3;

/// The settings of a bake, in metres.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// How far the mesh keeps from walls and drops. Default 0.4.
    float agent_radius;
    /// The headroom that the agent needs. Default 1.8.
    float agent_height;
    /// The highest step that it walks up or down. Default 0.4.
    float max_climb;
    /// The steepest ground that it walks on. Default 45.
    float max_slope_degrees;
    /// The width of a voxel. By default 0, for one that suits the agent.
    float cell_size;
    /// The width of a tile. By default 0, for 64 cells.
    float tile_size;
    /// The widest gap that gets a link. While this and the next two are 0, no links are generated.
    float jump_distance;
    /// The highest ledge or wall that gets a link.
    float jump_up;
    /// The longest fall that gets a link.
    float jump_down;
} SkirmishBakeDef;

/// A navmesh alone, for paths or a crowd with no simulation.
typedef uint64_t SkirmishNavmesh;

/// A link of a navmesh.
typedef uint64_t SkirmishLinkId;

/// A corner of a path.
typedef struct {
    /// Where it is, on the ground.
    SkirmishVec3 position;
    /// The link that leads to the next corner, or 0 if that is a walk.
    SkirmishLinkId link;
} SkirmishCorner;

/// The space that an obstacle, a door or a volume fills.
typedef struct {
    /// A box or a cylinder.
    SkirmishShapeKind kind;
    /// Its middle.
    SkirmishVec3 center;
    /// Half its width, height and depth.
    SkirmishVec3 half_extents;
    /// In radians, anticlockwise seen from above.
    float yaw;
} SkirmishShape;

/// An obstacle of a navmesh.
typedef uint64_t SkirmishObstacleId;

/// Scenery with its navmeshes, on which any number of simulations can stand.
typedef uint64_t SkirmishGround;

/// The body and steering of an agent.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// Of its capsule. Default 0.5.
    float radius;
    /// Of its capsule. Default 2.
    float height;
    /// In metres a second. Default 3.5.
    float max_speed;
    /// In metres a second squared. Default 8.
    float acceleration;
    /// Who moves it. By default the crowd.
    SkirmishAgentControl control;
    /// The game's own, such as the id of an entity.
    uint64_t user_data;
    /// Of two moving agents, the one with the lower priority gives way. Default 0.
    uint8_t priority;
} SkirmishAgentDef;

/// Agents that walk and avoid each other, with no simulation.
typedef uint64_t SkirmishCrowd;

/// An agent of a crowd.
typedef uint64_t SkirmishAgentId;

/// Where the game has moved an agent.
typedef struct {
    /// Which.
    SkirmishAgentId agent;
    /// Its feet.
    SkirmishVec3 position;
    /// In metres a second.
    SkirmishVec3 velocity;
} SkirmishAgentPose;

/// An agent as it is now.
typedef struct {
    /// Which.
    SkirmishAgentId agent;
    /// As it was added with.
    uint64_t user_data;
    /// The link that it is on, or 0.
    SkirmishLinkId link;
    /// Its feet.
    SkirmishVec3 position;
    /// How it moved in the last step.
    SkirmishVec3 velocity;
    /// What the game should apply to a steered agent for the length of the last step.
    SkirmishVec3 wanted_velocity;
    /// What it is doing, or why it does not move.
    SkirmishMoveStatus status;
} SkirmishAgentState;

/// Something that happened in a crowd's step.
typedef struct {
    /// To whom.
    SkirmishAgentId agent;
    /// What.
    SkirmishAgentEventKind kind;
} SkirmishAgentEvent;

/// How a simulation spends its time. Budgets count work, so every machine gets the same result.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// The rays that sight may cast in a step. By default 0, for two for each listener.
    uint32_t ray_budget;
    /// Where every random stream starts. Default 0.
    uint64_t seed;
    /// The items that environment queries may test in a step. Default 512.
    uint32_t query_budget;
    /// Added to that for each controller. Default 4.
    float query_budget_per_agent;
    /// The tiles of each navmesh that may be rebuilt in a step. Default 2.
    uint32_t tile_budget;
    /// The search nodes that routes may expand in a step.
    uint32_t route_budget;
} SkirmishSimDef;

/// A world of actors that sense, think, walk and fight.
typedef uint64_t SkirmishSim;

/// A question to the game's physics.
typedef struct {
    /// A ray, or the kind of solid.
    SkirmishProbeKind kind;
    /// Only what blocks one of these counts.
    SkirmishChannels channels;
    /// Where its middle starts.
    SkirmishVec3 from;
    /// Where its middle ends. For an overlap, the same.
    SkirmishVec3 to;
    /// Half the solid's width, height and depth.
    SkirmishVec3 half_extents;
} SkirmishProbe;

/// An actor of a simulation.
typedef uint64_t SkirmishActorId;

/// Says whether a ray or a moving solid hits anything but the bodies of the `ignored` actors. If
/// so, it writes the fraction of the way to the first hit, from 0 to 1.
typedef bool (*SkirmishCastCallback)(void *context,
                                     const SkirmishProbe *probe,
                                     const SkirmishActorId *ignored,
                                     size_t ignored_count,
                                     float *fraction);

/// Says whether a solid at rest touches anything but the bodies of the `ignored` actors.
typedef bool (*SkirmishOverlapCallback)(void *context,
                                        const SkirmishProbe *probe,
                                        const SkirmishActorId *ignored,
                                        size_t ignored_count);

/// Actors beyond a distance from every viewer sense and think only on some steps.
typedef struct {
    /// In metres.
    float beyond;
    /// On one step in this many, at least 1.
    uint32_t every;
} SkirmishDetailBand;

/// What an actor starts with, besides its archetype and its place.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// In radians, anticlockwise seen from above. Default 0, which faces -Z.
    float yaw;
    /// From 0 to 254, or 255 for no team. By default -1, for the archetype's.
    int32_t team;
} SkirmishSpawnDef;

/// Where an actor is.
typedef struct {
    /// Which.
    SkirmishActorId actor;
    /// Its feet.
    SkirmishVec3 position;
    /// In radians, anticlockwise seen from above; 0 faces -Z.
    float yaw;
    /// In metres a second.
    SkirmishVec3 velocity;
} SkirmishActorPose;

/// A tree, a blackboard and senses, which can possess an actor.
typedef uint64_t SkirmishControllerId;

/// A squad.
typedef uint64_t SkirmishSquadId;

/// A lift, a ferry or a ship.
typedef uint64_t SkirmishPlatformId;

/// An actor as it is now.
typedef struct {
    /// Which.
    SkirmishActorId actor;
    /// The controller that possesses it, or 0.
    SkirmishControllerId controller;
    /// The squad that it is in, or 0.
    SkirmishSquadId squad;
    /// The platform that it is on, or 0.
    SkirmishPlatformId platform;
    /// The name of its archetype.
    const char *archetype;
    /// The name of its role in its squad, or an empty one.
    const char *role;
    /// How many were spawned before it. Messages and the debugger show this number.
    uint32_t number;
    /// Its feet.
    SkirmishVec3 position;
    /// In radians, anticlockwise seen from above; 0 faces -Z.
    float yaw;
    /// In metres a second.
    SkirmishVec3 velocity;
    /// How Skirmish would move it in the latest step, for a game that moves the body itself.
    SkirmishVec3 wanted_velocity;
    /// The yaw that it would have at the end of that step.
    float wanted_yaw;
    /// How the ground under it moved. Neither of the other velocities includes this.
    SkirmishVec3 platform_velocity;
    /// Of its capsule.
    float radius;
    /// Of its capsule, which is lower while it crouches.
    float height;
    /// Its health, or 0 if the definitions have no such attribute.
    float health;
    /// What its navigation is doing, or why it does not move.
    SkirmishMoveStatus status;
    /// Its team, or 255 for none.
    uint8_t team;
    /// Whether it is neither dead nor disabled.
    bool is_alive;
    /// Whether it is in play.
    bool is_enabled;
    /// Whether it crouches.
    bool is_crouched;
    /// Whether a montage or a knock-back decides what it wants, and not steering.
    bool is_driven;
} SkirmishActorState;

/// One move that the game ordered, or one run of a declared task.
typedef uint64_t SkirmishTicketId;

/// An obstacle, a volume, a link, a door or added scenery of a simulation.
typedef uint64_t SkirmishFixtureId;

/// A smart object.
typedef uint64_t SkirmishObjectId;

/// A sound that is playing in a group.
typedef uint64_t SkirmishSoundId;

/// Something that happened to an actor. Its kind says what the fields after `actor` mean.
typedef struct {
    /// Seconds from the start of the simulation to the end of the step.
    double time;
    /// What happened.
    SkirmishEventKind kind;
    /// A projectile's number, a slot's, or a custom link's.
    uint32_t number;
    /// Who did it, or whom it happened to.
    SkirmishActorId actor;
    /// The other actor.
    SkirmishActorId target;
    /// A move or a declared task.
    SkirmishTicketId ticket;
    /// A door or a link.
    SkirmishFixtureId fixture;
    /// A platform.
    SkirmishPlatformId platform;
    /// A smart object.
    SkirmishObjectId smart_object;
    /// A sound to play.
    SkirmishSoundId sound;
    /// A sound to stop.
    SkirmishSoundId stopped_sound;
    /// A name from the definitions. It is never null.
    const char *name;
    /// A second name. It is never null.
    const char *detail;
    /// Where.
    SkirmishVec3 position;
    /// A velocity, or the far end of a link.
    SkirmishVec3 vector;
    /// Damage, a radius or a magnitude.
    float amount;
    /// A delay.
    float seconds;
    /// Which sense reported.
    SkirmishSense sense;
    /// How a move ended.
    SkirmishMoveOutcome outcome;
    /// How a link is crossed.
    SkirmishLinkKind link;
    /// What a cue tells of.
    SkirmishCuePhase cue_phase;
    /// Whether an ability was cut short, or a window is open.
    bool flag;
} SkirmishSimEvent;

/// How to walk to a place.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// How near is near enough, besides the bodies' radii. Default 0.05.
    float radius;
    /// The top speed in metres a second. By default 0, for the archetype's.
    float speed;
    /// Whether it walks as near as it can to a goal that cannot be reached. Default true.
    bool accepts_partial;
    /// Whether it walks in a straight line, with no route. Default false.
    bool is_straight;
    /// Whether it faces the goal and not the way that it walks. Default false.
    bool strafes;
    /// Whether it gives way to every other walker. Default false.
    bool yields;
} SkirmishMoveDef;

/// An actor wherever it is, or else a point.
typedef struct {
    /// The actor, or 0.
    SkirmishActorId actor;
    /// The point, if there is no actor.
    SkirmishVec3 point;
} SkirmishPlace;

/// The value of a blackboard key, or of a declared node's parameter.
typedef struct {
    /// Which of the other fields is in use.
    SkirmishValueKind kind;
    /// A whole number.
    int32_t integer;
    /// An actor.
    SkirmishActorId actor;
    /// Text. In a value that was read, it is valid until this thread reads another.
    const char *text;
    /// A number.
    float number;
    /// A position, a direction or three angles.
    SkirmishVec3 vector;
    /// A flag.
    bool flag;
} SkirmishKeyValue;

/// A declared task that the game has been handed and has not finished.
typedef struct {
    /// To finish it with, and to read its arguments.
    SkirmishTicketId ticket;
    /// Whose task it is.
    SkirmishActorId actor;
    /// When it started, in seconds from the start of the simulation.
    double started;
    /// The declared name.
    const char *name;
} SkirmishRunningTask;

/// An argument of a declared condition.
typedef struct {
    /// The name of the parameter.
    const char *name;
    /// Its value.
    SkirmishKeyValue value;
} SkirmishKeyArgument;

/// Where a weapon is, in the world.
typedef struct {
    /// One end.
    SkirmishVec3 hilt;
    /// The other.
    SkirmishVec3 tip;
} SkirmishWeaponPose;

/// A projectile in flight.
typedef struct {
    /// Who launched it, and may since have gone.
    SkirmishActorId owner;
    /// Its number, as in the events.
    uint32_t number;
    /// Its middle.
    SkirmishVec3 position;
    /// In metres a second.
    SkirmishVec3 velocity;
    /// In metres.
    float radius;
} SkirmishProjectileState;

/// How an actor moves, for an animation graph.
typedef struct {
    /// In metres a second.
    float ground_speed;
    /// The angle between its facing and its travel, in radians; positive is to its right.
    float direction;
    /// Whether it is speeding up, slowing or turning.
    bool has_acceleration;
    /// Whether it faces a focus and not the way that it walks.
    bool is_strafing;
} SkirmishLocomotion;

/// A clip to show. Play a montage in place: its root motion is already in the actor's pose.
typedef struct {
    /// The name of a clip of the blend space, or of a montage.
    const char *name;
    /// A montage's seconds into its clip.
    float time;
    /// From 0 to 1. Those of the blend space sum to 1.
    float weight;
    /// Whether it is a montage.
    bool is_montage;
} SkirmishAnimationLayer;

/// What one actor believes of another.
typedef struct {
    /// Its feet.
    SkirmishVec3 position;
    /// In metres a second. Of the senses, only sight tells it.
    SkirmishVec3 velocity;
    /// Seconds since it was last sensed or glimpsed; infinite if it never was.
    float age;
    /// How far it has been noticed, from 0 to 1, for a detection meter.
    float awareness;
    /// Whether it is seen, or another sense told of it in this step.
    bool is_sensed;
} SkirmishBelief;

/// A shadow, a light or a hiding place.
typedef uint64_t SkirmishVisibilityVolumeId;

/// A thing that guards can find.
typedef uint64_t SkirmishNoticeableId;

/// The settings of a door.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// How it stands at first. By default shut.
    SkirmishDoorState state;
    /// The channels that it blocks unless it is open. Default: all.
    SkirmishChannels blocks;
    /// How long an actor takes to open it, unless a montage or the game does. Default 0.5.
    float opening_seconds;
    /// The seconds after which an opened door goes back to how it was. By default 0, for never.
    float shuts_after;
    /// Whether an actor waits at it until the game opens it. Default false.
    bool is_opened_by_game;
} SkirmishDoorDef;

/// A fixture that is in the level.
typedef struct {
    /// Which.
    SkirmishFixtureId fixture;
    /// Its kind.
    SkirmishFixtureKind kind;
} SkirmishFixtureState;

/// A loaded chunk of a streamed world.
typedef uint64_t SkirmishChunkId;

/// The settings of a platform.
typedef struct {
    /// The size of this struct, which comes with the defaults.
    uint32_t size;
    /// What makes it move. By default it is on call.
    SkirmishPlatformService service;
    /// In metres a second. Default 2.
    float speed;
    /// The fastest that it turns, in degrees a second. Default 45.
    float turn_rate_degrees;
    /// The seconds that it waits after the last actor has stepped on or off. Default 1.5.
    float wait;
    /// How many may be on it at once. By default 0, for as many as have room.
    uint16_t capacity;
} SkirmishPlatformDef;

/// A pose that a platform passes through.
typedef struct {
    /// The origin of the platform's own frame.
    SkirmishVec3 position;
    /// In radians, anticlockwise seen from above.
    float yaw;
    /// Whether it goes by without stopping.
    bool is_passed_through;
} SkirmishPlatformWaypoint;

/// A platform as it is now.
typedef struct {
    /// Which.
    SkirmishPlatformId platform;
    /// The origin of its own frame.
    SkirmishVec3 position;
    /// In radians, anticlockwise seen from above.
    float yaw;
    /// The stop at which actors may step on and off, or -1.
    int32_t open_stop;
    /// A bit for each stop at which it is wanted, the first stop's lowest.
    uint32_t called_stops;
    /// Whether someone is stepping on or off, so that it must not leave.
    bool is_held;
} SkirmishPlatformState;

/// A place at a smart object, as it is now.
typedef struct {
    /// Its object.
    SkirmishObjectId smart_object;
    /// Who has claimed it or is using it, or 0.
    SkirmishActorId user;
    /// The name of its object's definition.
    const char *name;
    /// Its place in that definition.
    uint32_t index;
    /// The feet of whoever uses it.
    SkirmishVec3 position;
    /// The yaw of whoever uses it.
    float yaw;
    /// Whether its user has taken the pose.
    bool is_occupied;
    /// Whether its object can be used.
    bool is_enabled;
} SkirmishObjectSlot;

/// A set of the debugger's overlays.
typedef uint32_t SkirmishOverlays;

/// A line for the game to draw.
typedef struct {
    /// One end.
    SkirmishVec3 start;
    /// The other.
    SkirmishVec3 end;
    /// As 0xRRGGBB.
    uint32_t color;
} SkirmishDebugLine;

/// A recording for the debugger's page.
typedef uint64_t SkirmishRecorder;

/// A server on this computer, by which the debugger's page follows the game as it runs.
typedef uint64_t SkirmishLive;

/// Lines of sight.
#define SKIRMISH_CHANNELS_SIGHT 1

/// The line between an attacker, or a blast, and its victim.
#define SKIRMISH_CHANNELS_WEAPON 2

/// Projectiles in flight.
#define SKIRMISH_CHANNELS_PROJECTILE 4

/// Room for a body.
#define SKIRMISH_CHANNELS_BODY 8

/// Every channel.
#define SKIRMISH_CHANNELS_ALL 4294967295

/// Cones of sight, shadows and lights.
#define SKIRMISH_OVERLAYS_SIGHT 1

/// What each actor senses and remembers.
#define SKIRMISH_OVERLAYS_STIMULI 2

/// The rest of each route.
#define SKIRMISH_OVERLAYS_PATHS 4

/// The velocities that avoidance weighed. It is slow for more than a few actors.
#define SKIRMISH_OVERLAYS_AVOIDANCE 8

/// The items of the latest query, while the simulation is being recorded.
#define SKIRMISH_OVERLAYS_QUERIES 16

/// Claimed spots, slots and cover.
#define SKIRMISH_OVERLAYS_CLAIMS 32

/// Warp targets.
#define SKIRMISH_OVERLAYS_WARPS 64

/// Live weapons, projectiles and areas that are about to go off.
#define SKIRMISH_OVERLAYS_WEAPONS 128

/// Platforms, and the entrances at their stops.
#define SKIRMISH_OVERLAYS_PLATFORMS 512

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/// The message of the last call that failed on this thread, or an empty one. It is valid until
/// another call fails on this thread.
const char *skirmish_last_error(void);

/// Frees a handle of any kind. What was made from it stays valid, and a call that is using it
/// runs to its end.
SkirmishStatus skirmish_destroy(uint64_t handle);

/// Sets how many threads share each step and each bake, for the whole process: up to 1,024, or 0
/// for one for each core. With 1, the default, a call works on the thread that makes it and none
/// is started. Results are the same for any number.
SkirmishStatus skirmish_set_threads(uint32_t threads);

/// Writes the default settings of a link.
SkirmishStatus skirmish_default_link_def(SkirmishLinkDef *def, size_t item_size);

/// Makes an empty set of files, for a game that keeps its data in an archive.
SkirmishStatus skirmish_files_create(SkirmishFiles *files);

/// Makes a set with the files of the built-in scenarios, such as `guardian.ron`.
SkirmishStatus skirmish_files_builtin(SkirmishFiles *files);

/// Adds a copy of a file, or replaces the one at that path.
SkirmishStatus skirmish_files_add(SkirmishFiles files,
                                  const char *path,
                                  const uint8_t *bytes,
                                  size_t byte_count);

/// Reads a data file and those that it names, from memory or else from the disk. The error lists
/// each mistake with its line and column.
SkirmishStatus skirmish_definitions_load(const char *path,
                                         SkirmishFiles files_or_none,
                                         SkirmishDefinitions *definitions);

/// What is allowed but is probably not what was meant, one to a line.
SkirmishStatus skirmish_definitions_warnings(SkirmishDefinitions definitions,
                                             char *text,
                                             size_t capacity,
                                             size_t *count);

/// The number of a type of ground. Plain ground is 0.
SkirmishStatus skirmish_definitions_area(SkirmishDefinitions definitions,
                                         const char *name,
                                         uint8_t *area);

/// The bit of a collision channel, such as one that the definitions add.
SkirmishStatus skirmish_definitions_channel(SkirmishDefinitions definitions,
                                            const char *name,
                                            SkirmishChannels *channel);

/// Reads a data file that has a `scenario` field, from memory or else from the disk.
SkirmishStatus skirmish_scenario_load(const char *path,
                                      SkirmishFiles files_or_none,
                                      SkirmishScenario *scenario);

/// What its level held that could not be used, and its definitions' warnings, one to a line.
SkirmishStatus skirmish_scenario_warnings(SkirmishScenario scenario,
                                          char *text,
                                          size_t capacity,
                                          size_t *count);

/// Sets where every random stream starts.
SkirmishStatus skirmish_scenario_set_seed(SkirmishScenario scenario, uint64_t seed);

/// Sets how many enemies there are. Past those that the file places, its list starts again.
SkirmishStatus skirmish_scenario_set_enemies(SkirmishScenario scenario, uint32_t enemies);

/// Writes the default surface.
SkirmishStatus skirmish_default_surface_def(SkirmishSurfaceDef *def, size_t item_size);

/// Makes scenery with no triangles.
SkirmishStatus skirmish_scenery_create(SkirmishScenery *scenery);

/// Adds triangles, of three indices each, that are anticlockwise seen from outside.
SkirmishStatus skirmish_scenery_add_triangles(SkirmishScenery scenery,
                                              const SkirmishVec3 *vertices,
                                              size_t vertex_count,
                                              const uint32_t *indices,
                                              size_t index_count,
                                              const SkirmishSurfaceDef *surface_or_null);

/// Adds a closed box between two opposite corners.
SkirmishStatus skirmish_scenery_add_box(SkirmishScenery scenery,
                                        SkirmishVec3 corner,
                                        SkirmishVec3 opposite,
                                        const SkirmishSurfaceDef *surface_or_null);

/// Adds the triangles of an `.obj`, `.gltf` or `.glb` file, from memory or else from the disk.
/// `scale` is the metres in one of its units.
SkirmishStatus skirmish_scenery_add_file(SkirmishScenery scenery,
                                         const char *path,
                                         SkirmishUpAxis up,
                                         float scale,
                                         SkirmishFiles files_or_none,
                                         const SkirmishSurfaceDef *surface_or_null);

/// What its files held that could not be used, one to a line.
SkirmishStatus skirmish_scenery_warnings(SkirmishScenery scenery,
                                         char *text,
                                         size_t capacity,
                                         size_t *count);

/// Writes the default settings of a bake.
SkirmishStatus skirmish_default_bake_def(SkirmishBakeDef *def, size_t item_size);

/// Bakes the surface on which an agent can stand.
SkirmishStatus skirmish_navmesh_bake(SkirmishScenery scenery,
                                     const SkirmishBakeDef *def_or_null,
                                     SkirmishNavmesh *navmesh);

/// Reads the bytes of a `.nav` file, such as `skirmish bake` writes.
SkirmishStatus skirmish_navmesh_load(const uint8_t *bytes,
                                     size_t byte_count,
                                     SkirmishNavmesh *navmesh);

/// The mesh as the bytes of a `.nav` file, with its links and obstacles.
SkirmishStatus skirmish_navmesh_save(SkirmishNavmesh navmesh,
                                     uint8_t *bytes,
                                     size_t capacity,
                                     size_t *count);

/// The place on the mesh that is nearest to a point, if there is one within `reach` metres.
SkirmishStatus skirmish_navmesh_nearest(SkirmishNavmesh navmesh,
                                        SkirmishVec3 point,
                                        float reach,
                                        bool *is_found,
                                        SkirmishVec3 *nearest);

/// The path to a point, or as near to it as can be reached: the start, the turns and the end.
SkirmishStatus skirmish_navmesh_find_path(SkirmishNavmesh navmesh,
                                          SkirmishVec3 from,
                                          SkirmishVec3 to,
                                          SkirmishPathEnd *end,
                                          SkirmishCorner *corners,
                                          size_t capacity,
                                          size_t item_size,
                                          size_t *count);

/// Walks straight towards a point until it gets there or meets a wall. A walk that starts off the
/// mesh is blocked where it starts.
SkirmishStatus skirmish_navmesh_raycast(SkirmishNavmesh navmesh,
                                        SkirmishVec3 from,
                                        SkirmishVec3 to,
                                        bool *is_blocked,
                                        SkirmishVec3 *end);

/// Adds an obstacle, which shows once the mesh has been updated.
SkirmishStatus skirmish_navmesh_add_obstacle(SkirmishNavmesh navmesh,
                                             SkirmishShape shape,
                                             SkirmishObstacleId *obstacle);

/// Gives an obstacle another place or shape.
SkirmishStatus skirmish_navmesh_move_obstacle(SkirmishNavmesh navmesh,
                                              SkirmishObstacleId obstacle,
                                              SkirmishShape shape);

/// Removes an obstacle.
SkirmishStatus skirmish_navmesh_remove_obstacle(SkirmishNavmesh navmesh,
                                                SkirmishObstacleId obstacle);

/// Adds an off-mesh link.
SkirmishStatus skirmish_navmesh_add_link(SkirmishNavmesh navmesh,
                                         SkirmishVec3 start,
                                         SkirmishVec3 end,
                                         const SkirmishLinkDef *def_or_null,
                                         SkirmishLinkId *link);

/// Removes a link that was added.
SkirmishStatus skirmish_navmesh_remove_link(SkirmishNavmesh navmesh, SkirmishLinkId link);

/// Rebuilds up to `tile_budget` of the tiles that changes have touched, and says how many still
/// wait. Call it once a tick.
SkirmishStatus skirmish_navmesh_update(SkirmishNavmesh navmesh,
                                       uint32_t tile_budget,
                                       uint32_t *waiting);

/// Bakes a navmesh for each size of body that the definitions have.
SkirmishStatus skirmish_ground_bake(SkirmishDefinitions definitions,
                                    SkirmishScenery scenery,
                                    SkirmishGround *ground);

/// Bakes a chunk of a streamed world. Its bounds must lie on tile borders, and its scenery must
/// reach a little past them.
SkirmishStatus skirmish_ground_bake_chunk(SkirmishDefinitions definitions,
                                          SkirmishScenery scenery,
                                          SkirmishVec3 lowest,
                                          SkirmishVec3 highest,
                                          SkirmishGround *ground);

/// Makes ground with nothing in it, for a world of chunks or of pieces.
SkirmishStatus skirmish_ground_empty(SkirmishDefinitions definitions, SkirmishGround *ground);

/// Makes ground of navmeshes that were baked before, in the order of the definitions' meshes. The
/// scenery only answers rays, so it may be empty where the game's physics does that.
SkirmishStatus skirmish_ground_from_navmeshes(SkirmishDefinitions definitions,
                                              const SkirmishNavmesh *navmeshes,
                                              size_t navmesh_count,
                                              SkirmishScenery scenery,
                                              SkirmishGround *ground);

/// How many navmeshes it has.
SkirmishStatus skirmish_ground_navmesh_count(SkirmishGround ground, uint32_t *count);

/// Makes a copy of one of its navmeshes, to save or to find paths on.
SkirmishStatus skirmish_ground_copy_navmesh(SkirmishGround ground,
                                            uint32_t index,
                                            SkirmishNavmesh *navmesh);

/// Writes the default settings of an agent.
SkirmishStatus skirmish_default_agent_def(SkirmishAgentDef *def, size_t item_size);

/// Makes an empty crowd on a navmesh, or else on an endless plane. Each step reads the navmesh,
/// so keep that for as long as the crowd.
SkirmishStatus skirmish_crowd_create(SkirmishNavmesh navmesh_or_none, SkirmishCrowd *crowd);

/// Adds an idle agent with its feet at `position`.
SkirmishStatus skirmish_crowd_add(SkirmishCrowd crowd,
                                  SkirmishVec3 position,
                                  const SkirmishAgentDef *def_or_null,
                                  SkirmishAgentId *agent);

/// Removes an agent.
SkirmishStatus skirmish_crowd_remove(SkirmishCrowd crowd, SkirmishAgentId agent);

/// Sends an agent to within `radius` metres of a goal, in place of any earlier one.
SkirmishStatus skirmish_crowd_move_to(SkirmishCrowd crowd,
                                      SkirmishAgentId agent,
                                      SkirmishVec3 goal,
                                      float radius);

/// Moves an agent's goal. This is cheap enough for every tick of a chase.
SkirmishStatus skirmish_crowd_update_goal(SkirmishCrowd crowd,
                                          SkirmishAgentId agent,
                                          SkirmishVec3 goal);

/// Drops an agent's goal, so that it brakes and idles.
SkirmishStatus skirmish_crowd_stop(SkirmishCrowd crowd, SkirmishAgentId agent);

/// Changes an agent's top speed, in metres a second.
SkirmishStatus skirmish_crowd_set_max_speed(SkirmishCrowd crowd,
                                            SkirmishAgentId agent,
                                            float max_speed);

/// Puts an agent somewhere else, at rest. It keeps its goal and plans again.
SkirmishStatus skirmish_crowd_teleport(SkirmishCrowd crowd,
                                       SkirmishAgentId agent,
                                       SkirmishVec3 position);

/// Says where the game has moved bodies. A bad pose does not keep the others from being set, and
/// the error is that of the first.
SkirmishStatus skirmish_crowd_set_poses(SkirmishCrowd crowd,
                                        const SkirmishAgentPose *poses,
                                        size_t pose_count);

/// Advances everyone by `dt` seconds, from 0.0001 to 1.
SkirmishStatus skirmish_crowd_step(SkirmishCrowd crowd, float dt);

/// Every agent.
SkirmishStatus skirmish_crowd_agents(SkirmishCrowd crowd,
                                     SkirmishAgentState *agents,
                                     size_t capacity,
                                     size_t item_size,
                                     size_t *count);

/// What happened in the last step.
SkirmishStatus skirmish_crowd_events(SkirmishCrowd crowd,
                                     SkirmishAgentEvent *events,
                                     size_t capacity,
                                     size_t item_size,
                                     size_t *count);

/// Makes a simulation with no actors.
SkirmishStatus skirmish_sim_create(SkirmishDefinitions definitions,
                                   SkirmishGround ground,
                                   const SkirmishSimDef *def_or_null,
                                   SkirmishSim *sim);

/// Bakes the level and puts everyone on it. The simulation's steps go on adding the scenario's
/// fixtures when they are due, and replacing the fallen if it says so.
SkirmishStatus skirmish_scenario_start(SkirmishScenario scenario, SkirmishSim *sim);

/// Advances by `dt` seconds, from 0.0001 to 1. Read the events and the poses afterwards.
SkirmishStatus skirmish_sim_step(SkirmishSim sim, float dt);

/// Takes a step as far as the moves. The game then moves its own bodies by what each wants, sets
/// their poses, and finishes the step.
SkirmishStatus skirmish_sim_begin_step(SkirmishSim sim, float dt);

/// Takes the rest of a step: weapons, projectiles and effects, and then the events.
SkirmishStatus skirmish_sim_finish_step(SkirmishSim sim);

/// How many steps have been begun, and the seconds that they came to.
SkirmishStatus skirmish_sim_clock(SkirmishSim sim, uint64_t *tick, double *seconds);

/// Has the game's physics answer every ray, sweep and overlap, or with two nulls the level again.
/// The callbacks run inside a step, on the calling thread unless there are workers, and then on
/// several at once. They must return, not throw. A run repeats exactly only if their answers do.
SkirmishStatus skirmish_sim_set_physics(SkirmishSim sim,
                                        SkirmishCastCallback cast,
                                        SkirmishOverlapCallback overlap,
                                        void *context);

/// Writes the default settings of a simulation.
SkirmishStatus skirmish_default_sim_def(SkirmishSimDef *def, size_t item_size);

/// Its seed and its budgets.
SkirmishStatus skirmish_sim_settings(SkirmishSim sim, SkirmishSimDef *def, size_t item_size);

/// Changes the budgets. A new seed counts for brains that have yet to start.
SkirmishStatus skirmish_sim_set_settings(SkirmishSim sim, const SkirmishSimDef *def_or_null);

/// Sets the level of detail. With no band, or no viewer, everyone thinks in every step.
SkirmishStatus skirmish_sim_set_detail(SkirmishSim sim,
                                       const SkirmishDetailBand *bands,
                                       size_t band_count);

/// Sets the points that count as viewers besides the actors that do, such as a free camera.
SkirmishStatus skirmish_sim_set_viewpoints(SkirmishSim sim,
                                           const SkirmishVec3 *points,
                                           size_t point_count);

/// Writes the defaults of a spawn.
SkirmishStatus skirmish_default_spawn_def(SkirmishSpawnDef *def, size_t item_size);

/// Adds an actor with its feet at `position`, and a controller if its archetype has one.
SkirmishStatus skirmish_sim_spawn(SkirmishSim sim,
                                  const char *archetype,
                                  SkirmishVec3 position,
                                  const SkirmishSpawnDef *def_or_null,
                                  SkirmishActorId *actor);

/// Removes an actor, and the controller that possesses it.
SkirmishStatus skirmish_sim_despawn(SkirmishSim sim, SkirmishActorId actor);

/// The pose of every actor, living or dead.
SkirmishStatus skirmish_sim_poses(SkirmishSim sim,
                                  SkirmishActorPose *poses,
                                  size_t capacity,
                                  size_t *count);

/// Says where the game has moved bodies. They keep their routes. A bad pose does not keep the
/// others from being set, and the error is that of the first.
SkirmishStatus skirmish_sim_set_poses(SkirmishSim sim,
                                      const SkirmishActorPose *poses,
                                      size_t pose_count);

/// Says where the game has moved one body, such as the player's.
SkirmishStatus skirmish_sim_set_pose(SkirmishSim sim,
                                     SkirmishActorId actor,
                                     SkirmishVec3 position,
                                     float yaw,
                                     SkirmishVec3 velocity);

/// The state of one actor.
SkirmishStatus skirmish_sim_actor(SkirmishSim sim,
                                  SkirmishActorId actor,
                                  SkirmishActorState *state,
                                  size_t item_size);

/// The state of every actor, living or dead, in the order of the poses.
SkirmishStatus skirmish_sim_actors(SkirmishSim sim,
                                   SkirmishActorState *states,
                                   size_t capacity,
                                   size_t item_size,
                                   size_t *count);

/// The living actors whose feet are within `radius` of `center`.
SkirmishStatus skirmish_sim_actors_near(SkirmishSim sim,
                                        SkirmishVec3 center,
                                        float radius,
                                        SkirmishActorId *actors,
                                        size_t capacity,
                                        size_t *count);

/// Puts an actor somewhere else, at rest. It keeps its move and plans again.
SkirmishStatus skirmish_sim_teleport(SkirmishSim sim,
                                     SkirmishActorId actor,
                                     SkirmishVec3 position,
                                     float yaw);

/// Takes a living actor out of play, or brings it back.
SkirmishStatus skirmish_sim_set_enabled(SkirmishSim sim, SkirmishActorId actor, bool is_enabled);

/// Moves an actor to another team, or with 255 to none.
SkirmishStatus skirmish_sim_set_team(SkirmishSim sim, SkirmishActorId actor, uint8_t team);

/// Gives an actor the points that `NextWaypoint` hands out.
SkirmishStatus skirmish_sim_set_patrol(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       const SkirmishVec3 *points,
                                       size_t point_count);

/// What the last step reported, in order. They can be read again until the next one ends.
SkirmishStatus skirmish_sim_events(SkirmishSim sim,
                                   SkirmishSimEvent *events,
                                   size_t capacity,
                                   size_t item_size,
                                   size_t *count);

/// The message of the warning at this index of the events. For any other event, a line for a log,
/// whose form may change.
SkirmishStatus skirmish_sim_event_text(SkirmishSim sim,
                                       uint32_t index,
                                       char *text,
                                       size_t capacity,
                                       size_t *count);

/// Writes the default settings of a move.
SkirmishStatus skirmish_default_move_def(SkirmishMoveDef *def, size_t item_size);

/// Sends an actor somewhere, in place of any other move. An event with the ticket tells how it
/// went. Pause the actor's brain if its tree moves it too.
SkirmishStatus skirmish_sim_order_move(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       SkirmishPlace goal,
                                       const SkirmishMoveDef *def_or_null,
                                       SkirmishTicketId *ticket);

/// Ends an actor's move, whoever asked for it.
SkirmishStatus skirmish_sim_stop_move(SkirmishSim sim, SkirmishActorId actor);

/// The turns ahead of an actor and the end of its route; none unless it is on its way.
SkirmishStatus skirmish_sim_route(SkirmishSim sim,
                                  SkirmishActorId actor,
                                  SkirmishVec3 *points,
                                  size_t capacity,
                                  size_t *count);

/// Turns an actor towards a place, unless its tree has a focus too. Null ends that.
SkirmishStatus skirmish_sim_set_focus(SkirmishSim sim,
                                      SkirmishActorId actor,
                                      const SkirmishPlace *place_or_null);

/// Makes an actor crouch, or lets it stand.
SkirmishStatus skirmish_sim_set_crouched(SkirmishSim sim, SkirmishActorId actor, bool is_crouched);

/// Pushes an actor by `way` over `seconds`, sliding along the edges of its navmesh.
SkirmishStatus skirmish_sim_knock_back(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       SkirmishVec3 way,
                                       float seconds);

/// Pushes an actor regardless of the navmesh, as off a ledge. It adds no gravity.
SkirmishStatus skirmish_sim_throw(SkirmishSim sim,
                                  SkirmishActorId actor,
                                  SkirmishVec3 way,
                                  float seconds);

/// Says that the game has carried an actor over its link.
SkirmishStatus skirmish_sim_finish_link(SkirmishSim sim, SkirmishActorId actor);

/// Pauses an actor's tree where it is, or lets it go on.
SkirmishStatus skirmish_sim_set_brain_paused(SkirmishSim sim,
                                             SkirmishActorId actor,
                                             bool is_paused);

/// Aborts what an actor's tree is doing, and starts it afresh.
SkirmishStatus skirmish_sim_restart_brain(SkirmishSim sim, SkirmishActorId actor);

/// Puts a tree in a slot of `RunBehaviorDynamic`. Null empties the slot.
SkirmishStatus skirmish_sim_set_subtree(SkirmishSim sim,
                                        SkirmishActorId actor,
                                        const char *slot,
                                        const char *tree_or_null);

/// Adds a controller with the tree, blackboard and senses of an archetype, and no actor yet.
SkirmishStatus skirmish_sim_add_controller(SkirmishSim sim,
                                           const char *archetype,
                                           SkirmishControllerId *controller);

/// Removes a controller, which lets go of its actor.
SkirmishStatus skirmish_sim_remove_controller(SkirmishSim sim, SkirmishControllerId controller);

/// Has a controller take over an actor, once each has let go of any other.
SkirmishStatus skirmish_sim_possess(SkirmishSim sim,
                                    SkirmishControllerId controller,
                                    SkirmishActorId actor);

/// Separates an actor from its controller, and gives that, or 0 if it had none.
SkirmishStatus skirmish_sim_release(SkirmishSim sim,
                                    SkirmishActorId actor,
                                    SkirmishControllerId *controller);

/// Reads a key of an actor's blackboard.
SkirmishStatus skirmish_sim_key(SkirmishSim sim,
                                SkirmishActorId actor,
                                const char *key,
                                SkirmishKeyValue *value);

/// Writes a key of an actor's blackboard.
SkirmishStatus skirmish_sim_set_key(SkirmishSim sim,
                                    SkirmishActorId actor,
                                    const char *key,
                                    SkirmishKeyValue value);

/// The declared tasks that the game has yet to finish, oldest first. Read them after a restore,
/// since their events are not sent again.
SkirmishStatus skirmish_sim_running_tasks(SkirmishSim sim,
                                          SkirmishRunningTask *tasks,
                                          size_t capacity,
                                          size_t item_size,
                                          size_t *count);

/// Reads an argument of a declared task that is running, or that started in the last step.
SkirmishStatus skirmish_sim_task_argument(SkirmishSim sim,
                                          SkirmishTicketId ticket,
                                          const char *name,
                                          SkirmishKeyValue *value);

/// Ends a declared task in success or failure, and says whether it was still running: its tree
/// may have left it first. The tree goes on in the next step.
SkirmishStatus skirmish_sim_finish_task(SkirmishSim sim,
                                        SkirmishTicketId ticket,
                                        bool succeeded,
                                        bool *was_running);

/// Sets a declared condition for one actor, or else for all who have no value of their own. It
/// holds wherever a tree gives these arguments; a parameter that is left out may have any value.
SkirmishStatus skirmish_sim_set_condition(SkirmishSim sim,
                                          SkirmishActorId actor_or_none,
                                          const char *name,
                                          bool is_true,
                                          const SkirmishKeyArgument *arguments,
                                          size_t argument_count);

/// Starts one of an actor's abilities, on a target if there is one. It is refused if the ability
/// cannot start now, and the last error then says why.
SkirmishStatus skirmish_sim_try_activate(SkirmishSim sim,
                                         SkirmishActorId actor,
                                         const char *ability,
                                         SkirmishActorId target_or_none);

/// Cancels an actor's running abilities that have a tag, or else all of them.
SkirmishStatus skirmish_sim_cancel_abilities(SkirmishSim sim,
                                             SkirmishActorId actor,
                                             const char *tag_or_null);

/// Applies an effect to an actor at a level, from a source if there is one. With a tag, `number`
/// is what the effect reads as set by the caller. It is refused if the effect does not land, as on
/// one who is immune, and the last error then says why.
SkirmishStatus skirmish_sim_try_apply_effect(SkirmishSim sim,
                                             SkirmishActorId actor,
                                             const char *effect,
                                             float level,
                                             SkirmishActorId source_or_none,
                                             const char *tag_or_null,
                                             float number);

/// Removes an actor's lasting effects that have a tag.
SkirmishStatus skirmish_sim_remove_effects(SkirmishSim sim, SkirmishActorId actor, const char *tag);

/// Sends an actor a gameplay event, which may trigger its abilities.
SkirmishStatus skirmish_sim_send_event(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       const char *tag,
                                       float magnitude,
                                       SkirmishActorId instigator_or_none,
                                       SkirmishActorId target_or_none);

/// Adds one to an actor's count of a tag.
SkirmishStatus skirmish_sim_add_tag(SkirmishSim sim, SkirmishActorId actor, const char *tag);

/// Takes one from an actor's count of a tag that was added, and says whether there was one.
SkirmishStatus skirmish_sim_remove_tag(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       const char *tag,
                                       bool *had_tag);

/// Whether an actor has a tag, or one of the tag's descendants.
SkirmishStatus skirmish_sim_has_tag(SkirmishSim sim,
                                    SkirmishActorId actor,
                                    const char *tag,
                                    bool *has_tag);

/// The current value of an actor's attribute.
SkirmishStatus skirmish_sim_attribute(SkirmishSim sim,
                                      SkirmishActorId actor,
                                      const char *name,
                                      float *value);

/// Sets the base value of an actor's attribute, to which lasting effects are added.
SkirmishStatus skirmish_sim_set_attribute(SkirmishSim sim,
                                          SkirmishActorId actor,
                                          const char *name,
                                          float value);

/// Says where an actor's weapon is, for a `Supplied` grip. Call it in each step; null goes back to
/// the montage's own keys.
SkirmishStatus skirmish_sim_set_weapon(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       const SkirmishWeaponPose *pose_or_null);

/// Says that the game's physics found a weapon touching a victim, and gives whether the attacker
/// has a weapon window open. Teams, blocks and the one hit for each swing still apply.
SkirmishStatus skirmish_sim_report_hit(SkirmishSim sim,
                                       SkirmishActorId attacker,
                                       SkirmishActorId victim,
                                       bool *is_live);

/// The projectiles in flight, oldest first.
SkirmishStatus skirmish_sim_projectiles(SkirmishSim sim,
                                        SkirmishProjectileState *projectiles,
                                        size_t capacity,
                                        size_t item_size,
                                        size_t *count);

/// How an actor moves, for an animation graph.
SkirmishStatus skirmish_sim_locomotion(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       SkirmishLocomotion *locomotion,
                                       size_t item_size);

/// An actor's clips from the bottom up: its blend space, the montages that are fading, and the
/// one that is playing.
SkirmishStatus skirmish_sim_animation_layers(SkirmishSim sim,
                                             SkirmishActorId actor,
                                             SkirmishAnimationLayer *layers,
                                             size_t capacity,
                                             size_t item_size,
                                             size_t *count);

/// Plays a montage, from a section or else its start, in place of any that is playing.
SkirmishStatus skirmish_sim_play_montage(SkirmishSim sim,
                                         SkirmishActorId actor,
                                         const char *montage,
                                         const char *section_or_null);

/// Stops an actor's montage, whoever asked for it.
SkirmishStatus skirmish_sim_stop_montage(SkirmishSim sim, SkirmishActorId actor);

/// Gives an actor's montages a place to warp to, under a name that they use. Null removes it.
SkirmishStatus skirmish_sim_set_warp_target(SkirmishSim sim,
                                            SkirmishActorId actor,
                                            const char *name,
                                            const SkirmishPlace *place_or_null);

/// What one actor believes of another.
SkirmishStatus skirmish_sim_belief(SkirmishSim sim,
                                   SkirmishActorId actor,
                                   SkirmishActorId other,
                                   SkirmishBelief *belief,
                                   size_t item_size);

/// Makes a noise, which listeners hear in the next step. `loudness` multiplies their range, so 1
/// is usual. One that nobody made is heard only by those who detect neutrals.
SkirmishStatus skirmish_sim_make_noise(SkirmishSim sim,
                                       SkirmishVec3 position,
                                       float loudness,
                                       SkirmishActorId maker_or_none,
                                       const char *tag_or_null);

/// Tells an actor's teammates within `range` metres where an enemy is, in the next step.
SkirmishStatus skirmish_sim_tell_team(SkirmishSim sim,
                                      SkirmishActorId actor,
                                      SkirmishActorId enemy,
                                      SkirmishVec3 position,
                                      float range);

/// Switches one of an actor's senses on or off.
SkirmishStatus skirmish_sim_set_sense_enabled(SkirmishSim sim,
                                              SkirmishActorId actor,
                                              SkirmishSense sense,
                                              bool is_enabled);

/// Sets what one actor thinks of another.
SkirmishStatus skirmish_sim_set_attitude(SkirmishSim sim,
                                         SkirmishActorId actor,
                                         SkirmishActorId other,
                                         SkirmishAttitude attitude);

/// Makes an actor forget one target, or else all.
SkirmishStatus skirmish_sim_forget(SkirmishSim sim,
                                   SkirmishActorId actor,
                                   SkirmishActorId target_or_none);

/// Sets the light on an actor: 0 in the dark, and 1 as usual. Null leaves it to the volumes.
SkirmishStatus skirmish_sim_set_light(SkirmishSim sim,
                                      SkirmishActorId actor,
                                      const float *light_or_null);

/// Sets how much an actor's camouflage slows its being noticed, from 0 to 1. Null leaves it to the
/// volumes.
SkirmishStatus skirmish_sim_set_camouflage(SkirmishSim sim,
                                           SkirmishActorId actor,
                                           const float *camouflage_or_null);

/// Adds a shadow, a light or a hiding place. It must set the light, the camouflage or both.
SkirmishStatus skirmish_sim_add_visibility_volume(SkirmishSim sim,
                                                  SkirmishShape shape,
                                                  bool is_for_crouched_only,
                                                  const float *light_or_null,
                                                  const float *camouflage_or_null,
                                                  SkirmishVisibilityVolumeId *volume);

/// Removes a shadow, a light or a hiding place.
SkirmishStatus skirmish_sim_remove_visibility_volume(SkirmishSim sim,
                                                     SkirmishVisibilityVolumeId volume);

/// Adds a thing, such as a dropped weapon, for those whose senses have its tag in `notices`.
SkirmishStatus skirmish_sim_add_noticeable(SkirmishSim sim,
                                           SkirmishPlace place,
                                           const char *tag,
                                           SkirmishNoticeableId *noticeable);

/// Removes a noticeable thing.
SkirmishStatus skirmish_sim_remove_noticeable(SkirmishSim sim, SkirmishNoticeableId noticeable);

/// Adds an obstacle, which cuts the navmeshes and blocks these channels. As with every fixture,
/// rays meet it from the next step, and the navmeshes are rebuilt within the tile budget.
SkirmishStatus skirmish_sim_add_obstacle(SkirmishSim sim,
                                         SkirmishShape shape,
                                         SkirmishChannels blocks,
                                         SkirmishFixtureId *fixture);

/// Adds a volume, which gives the ground in it another type.
SkirmishStatus skirmish_sim_add_volume(SkirmishSim sim,
                                       SkirmishShape shape,
                                       uint8_t area,
                                       SkirmishFixtureId *fixture);

/// Adds an off-mesh link.
SkirmishStatus skirmish_sim_add_link(SkirmishSim sim,
                                     SkirmishVec3 start,
                                     SkirmishVec3 end,
                                     const SkirmishLinkDef *def_or_null,
                                     SkirmishFixtureId *fixture);

/// Adds a copy of more triangles, such as a bridge, which can be walked on.
SkirmishStatus skirmish_sim_add_scenery(SkirmishSim sim,
                                        SkirmishScenery scenery,
                                        SkirmishFixtureId *fixture);

/// Writes the default settings of a door.
SkirmishStatus skirmish_default_door_def(SkirmishDoorDef *def, size_t item_size);

/// Adds a door that fills `shape` when it is shut. It may name the key that unlocks it, and a
/// montage that an actor plays to open it.
SkirmishStatus skirmish_sim_add_door(SkirmishSim sim,
                                     SkirmishShape shape,
                                     const SkirmishDoorDef *def_or_null,
                                     const char *key_or_null,
                                     const char *montage_or_null,
                                     SkirmishFixtureId *fixture);

/// Opens, shuts or locks a door, and says whether it did so at once. With a body in the doorway,
/// the door takes this state when that is clear.
SkirmishStatus skirmish_sim_set_door(SkirmishSim sim,
                                     SkirmishFixtureId door,
                                     SkirmishDoorState state,
                                     bool *is_done);

/// How a door stands now.
SkirmishStatus skirmish_sim_door(SkirmishSim sim, SkirmishFixtureId door, SkirmishDoorState *state);

/// Switches a link on or off.
SkirmishStatus skirmish_sim_set_link_enabled(SkirmishSim sim,
                                             SkirmishFixtureId link,
                                             bool is_enabled);

/// Gives an obstacle or a volume another place or shape. The same shape again costs nothing.
SkirmishStatus skirmish_sim_move_fixture(SkirmishSim sim,
                                         SkirmishFixtureId fixture,
                                         SkirmishShape shape);

/// Takes a fixture out of the level.
SkirmishStatus skirmish_sim_remove_fixture(SkirmishSim sim, SkirmishFixtureId fixture);

/// Every fixture, with those that a scenario placed or a save brought back.
SkirmishStatus skirmish_sim_fixtures(SkirmishSim sim,
                                     SkirmishFixtureState *fixtures,
                                     size_t capacity,
                                     size_t item_size,
                                     size_t *count);

/// Rebuilds every changed tile now, outside the budget, as when a level is being set up.
SkirmishStatus skirmish_sim_finish_changes(SkirmishSim sim);

/// Adds a piece to a level that began empty, in place of any with the same key. Only the tiles
/// whose triangles change are baked again. A save holds no pieces.
SkirmishStatus skirmish_sim_set_piece(SkirmishSim sim,
                                      uint64_t key,
                                      const SkirmishVec3 *vertices,
                                      size_t vertex_count,
                                      const uint32_t *indices,
                                      size_t index_count,
                                      const SkirmishSurfaceDef *surface_or_null);

/// Takes a piece out of the level.
SkirmishStatus skirmish_sim_remove_piece(SkirmishSim sim, uint64_t key);

/// Fails, and says what to change, if the baked pieces leave no room to stand.
SkirmishStatus skirmish_sim_check_pieces(SkirmishSim sim);

/// Adds a chunk of a streamed world, which joins its neighbours at once.
SkirmishStatus skirmish_sim_load_chunk(SkirmishSim sim,
                                       SkirmishGround ground,
                                       SkirmishChunkId *chunk);

/// Removes a chunk. Whoever stands on it waits for its return.
SkirmishStatus skirmish_sim_unload_chunk(SkirmishSim sim, SkirmishChunkId chunk);

/// Writes the default settings of a platform.
SkirmishStatus skirmish_default_platform_def(SkirmishPlatformDef *def, size_t item_size);

/// Bakes scenery, which is in the platform's own frame, and puts it at its first waypoint. Its
/// stops join the ground that they meet.
SkirmishStatus skirmish_sim_add_platform(SkirmishSim sim,
                                         SkirmishScenery scenery,
                                         const SkirmishPlatformWaypoint *waypoints,
                                         size_t waypoint_count,
                                         const SkirmishPlatformDef *def_or_null,
                                         SkirmishPlatformId *platform);

/// Says where a platform that the game moves is in the next step. Actors step on and off while it
/// rests within 15 cm of a stop.
SkirmishStatus skirmish_sim_move_platform(SkirmishSim sim,
                                          SkirmishPlatformId platform,
                                          SkirmishVec3 position,
                                          float yaw);

/// Takes a platform out of the level. Its riders walk to the nearest ground.
SkirmishStatus skirmish_sim_remove_platform(SkirmishSim sim, SkirmishPlatformId platform);

/// Every platform, oldest first.
SkirmishStatus skirmish_sim_platforms(SkirmishSim sim,
                                      SkirmishPlatformState *platforms,
                                      size_t capacity,
                                      size_t item_size,
                                      size_t *count);

/// Places a smart object of the definition with this name. It has no shape of its own.
SkirmishStatus skirmish_sim_add_object(SkirmishSim sim,
                                       const char *name,
                                       SkirmishVec3 position,
                                       float yaw,
                                       SkirmishObjectId *smart_object);

/// Moves a smart object. Its occupants go with it, unless it jumps by several metres.
SkirmishStatus skirmish_sim_move_object(SkirmishSim sim,
                                        SkirmishObjectId smart_object,
                                        SkirmishVec3 position,
                                        float yaw);

/// Takes a smart object out of use, which interrupts its users, or puts it back.
SkirmishStatus skirmish_sim_set_object_enabled(SkirmishSim sim,
                                               SkirmishObjectId smart_object,
                                               bool is_enabled);

/// Removes a smart object, which interrupts its users.
SkirmishStatus skirmish_sim_remove_object(SkirmishSim sim, SkirmishObjectId smart_object);

/// The slots of every smart object.
SkirmishStatus skirmish_sim_slots(SkirmishSim sim,
                                  SkirmishObjectSlot *slots,
                                  size_t capacity,
                                  size_t item_size,
                                  size_t *count);

/// Starts a squad of the definition with this name. Its leader, who may be a player, leaves any
/// other. The definition's `members` get squads without this.
SkirmishStatus skirmish_sim_add_squad(SkirmishSim sim,
                                      const char *name,
                                      SkirmishActorId leader,
                                      SkirmishSquadId *squad);

/// Moves an actor to the lowest rank of a squad.
SkirmishStatus skirmish_sim_join_squad(SkirmishSim sim,
                                       SkirmishActorId actor,
                                       SkirmishSquadId squad);

/// Takes an actor out of its squad, if it is in one.
SkirmishStatus skirmish_sim_leave_squad(SkirmishSim sim, SkirmishActorId actor);

/// Makes an actor the leader of its squad.
SkirmishStatus skirmish_sim_promote(SkirmishSim sim, SkirmishActorId actor);

/// The members of a squad, its leader first.
SkirmishStatus skirmish_sim_squad_members(SkirmishSim sim,
                                          SkirmishSquadId squad,
                                          SkirmishActorId *members,
                                          size_t capacity,
                                          size_t *count);

/// Everything that can change what happens next, but for the definitions and the baked ground. It
/// opens exactly in this release, and whole in every later one.
SkirmishStatus skirmish_sim_save(SkirmishSim sim, uint8_t *bytes, size_t capacity, size_t *count);

/// A smaller and quicker save, for the network. It opens only in this release, under the same
/// definitions and on the same ground.
SkirmishStatus skirmish_sim_save_exact(SkirmishSim sim,
                                       uint8_t *bytes,
                                       size_t capacity,
                                       size_t *count);

/// Goes back to a saved state, with the ids that it had. This simulation needs the same
/// definitions and ground.
SkirmishStatus skirmish_sim_restore(SkirmishSim sim, const uint8_t *bytes, size_t byte_count);

/// Opens a save whose definitions or ground have changed since, as after a patch, and says how
/// many things were lost.
SkirmishStatus skirmish_sim_restore_migrating(SkirmishSim sim,
                                              const uint8_t *bytes,
                                              size_t byte_count,
                                              uint32_t *loss_count);

/// Puts changed definitions in place of the present ones while everyone carries on, and says how
/// many things were lost. The ground is not baked again.
SkirmishStatus skirmish_sim_reload(SkirmishSim sim,
                                   SkirmishDefinitions definitions,
                                   uint32_t *loss_count);

/// What the last reload or migration dropped or started afresh, one to a line.
SkirmishStatus skirmish_sim_losses(SkirmishSim sim, char *text, size_t capacity, size_t *count);

/// A hash of the whole state and of every event so far. Equal runs have equal digests, in any
/// language. It costs about as much as an exact save.
SkirmishStatus skirmish_sim_digest(SkirmishSim sim, uint64_t *digest);

/// Makes a copy that goes on exactly as this does, and shares its level: the quickest way to keep
/// a state for rollback. It has no physics callbacks.
SkirmishStatus skirmish_sim_clone(SkirmishSim sim, SkirmishSim *copy);

/// Takes the state of another simulation, such as a clone that was kept. It keeps its own physics
/// callbacks.
SkirmishStatus skirmish_sim_copy_from(SkirmishSim sim, SkirmishSim source);

/// The lines of some overlays, for one actor or else for everyone.
SkirmishStatus skirmish_sim_draw(SkirmishSim sim,
                                 SkirmishOverlays overlays,
                                 SkirmishActorId actor_or_none,
                                 SkirmishDebugLine *lines,
                                 size_t capacity,
                                 size_t *count);

/// The lines of its navmeshes, links and obstacles. Keep them until the level changes.
SkirmishStatus skirmish_sim_draw_navmeshes(SkirmishSim sim,
                                           SkirmishDebugLine *lines,
                                           size_t capacity,
                                           size_t *count);

/// The lines of its polygons, links and obstacles. Keep them until it changes.
SkirmishStatus skirmish_navmesh_draw(SkirmishNavmesh navmesh,
                                     SkirmishDebugLine *lines,
                                     size_t capacity,
                                     size_t *count);

/// Starts a recording that keeps its last `seconds`, or for 0 everything.
SkirmishStatus skirmish_recorder_create(const char *title,
                                        float seconds,
                                        SkirmishRecorder *recorder);

/// Adds a frame of a simulation that has just taken a step. It never changes the run.
SkirmishStatus skirmish_recorder_record(SkirmishRecorder recorder, SkirmishSim sim);

/// Adds a frame of a crowd that has just taken a step.
SkirmishStatus skirmish_recorder_record_crowd(SkirmishRecorder recorder, SkirmishCrowd crowd);

/// Shows a navmesh under a crowd, from the next frame on. Call it again when the mesh changes.
SkirmishStatus skirmish_recorder_set_navmesh(SkirmishRecorder recorder, SkirmishNavmesh navmesh);

/// The recording so far, as one HTML page that needs no other file. Recording can go on.
SkirmishStatus skirmish_recorder_to_html(SkirmishRecorder recorder,
                                         char *text,
                                         size_t capacity,
                                         size_t *count);

/// Starts the server and its threads on a port of 127.0.0.1, or with 0 on a free one. Nothing is
/// recorded while no page is open.
SkirmishStatus skirmish_live_start(const char *title, uint16_t port, SkirmishLive *live);

/// The address to open in a browser. It holds a secret, so show it only to the user.
SkirmishStatus skirmish_live_url(SkirmishLive live, char *text, size_t capacity, size_t *count);

/// Whether to take the next step: false while the page has paused the game. Ask once for each.
SkirmishStatus skirmish_live_should_step(SkirmishLive live, bool *should_step);

/// Shows the page a simulation that has just taken a step. It never changes the run.
SkirmishStatus skirmish_live_record(SkirmishLive live, SkirmishSim sim);

/// Adds a button to the page, if it has none with this label, and says whether it was pressed
/// since the last call.
SkirmishStatus skirmish_live_button(SkirmishLive live, const char *label, bool *was_pressed);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SKIRMISH_H */
