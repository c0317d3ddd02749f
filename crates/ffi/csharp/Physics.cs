#nullable enable
using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Skirmish
{
    /// <summary>
    /// The game's physics. It is called inside a step, on the calling thread unless
    /// <see cref="Library.SetThreads"/> has started workers.
    /// </summary>
    public interface IPhysics
    {
        /// <summary>Whether a ray or a moving solid hits anything, and at what fraction of the way.</summary>
        bool Cast(in Probe probe, IgnoredActors ignored, out float fraction);

        /// <summary>Whether a solid at rest touches anything.</summary>
        bool Overlaps(in Probe probe, IgnoredActors ignored);
    }

    /// <summary>The actors whose bodies a probe passes through.</summary>
    public readonly unsafe ref struct IgnoredActors
    {
        private readonly ActorId* actors;
        private readonly nuint count;

        internal IgnoredActors(ActorId* actors, nuint count)
        {
            this.actors = actors;
            this.count = count;
        }

        /// <summary>Whether an actor is one of them.</summary>
        public bool Contains(ActorId actor)
        {
            for (nuint i = 0; i < count; i++)
            {
                if (actors[i] == actor)
                {
                    return true;
                }
            }
            return false;
        }
    }

    public sealed unsafe partial class Sim
    {
        // Static, so that they outlive every call into them.
        private static readonly Native.skirmish_sim_set_physics_cast_delegate CastCallback = Cast;
        private static readonly Native.skirmish_sim_set_physics_overlap_delegate OverlapCallback = Overlap;

        private IPhysics? physics;
        private WeakSelf? self;
        private Exception? physicsFault;

        /// <summary>
        /// Has the game's physics answer every ray, sweep and overlap, or with null the level again.
        /// If it throws, the probe counts as a miss, and the step throws once it has ended.
        /// </summary>
        public void SetPhysics(IPhysics? physics)
        {
            self ??= new WeakSelf(this);
            Check(physics == null
                ? Native.skirmish_sim_set_physics(Id, null, null, null)
                : Native.skirmish_sim_set_physics(Id, CastCallback, OverlapCallback, (void*)self.Pointer));
            this.physics = physics;
        }

        private protected override void Check(Status status)
        {
            if (physicsFault is Exception fault && status != Status.Busy)
            {
                physicsFault = null;
                ExceptionDispatchInfo.Capture(fault).Throw();
            }
            base.Check(status);
        }

        [MonoPInvokeCallback(typeof(Native.skirmish_sim_set_physics_cast_delegate))]
        private static bool Cast(void* context, Probe* probe, ActorId* ignored, nuint count, float* fraction)
        {
            var sim = (Sim)GCHandle.FromIntPtr((IntPtr)context).Target;
            try
            {
                return sim.physics!.Cast(*probe, new IgnoredActors(ignored, count), out *fraction);
            }
            catch (Exception fault)
            {
                sim.physicsFault ??= fault;
                return false;
            }
        }

        [MonoPInvokeCallback(typeof(Native.skirmish_sim_set_physics_overlap_delegate))]
        private static bool Overlap(void* context, Probe* probe, ActorId* ignored, nuint count)
        {
            var sim = (Sim)GCHandle.FromIntPtr((IntPtr)context).Target;
            try
            {
                return sim.physics!.Overlaps(*probe, new IgnoredActors(ignored, count));
            }
            catch (Exception fault)
            {
                sim.physicsFault ??= fault;
                return false;
            }
        }

        // The callbacks' context. Dispose may be called inside a step, which goes on calling back, so
        // this is freed only once nothing can reach the simulation.
        private sealed class WeakSelf
        {
            public WeakSelf(Sim sim) => Pointer = GCHandle.ToIntPtr(GCHandle.Alloc(sim, GCHandleType.Weak));

            ~WeakSelf() => GCHandle.FromIntPtr(Pointer).Free();

            public IntPtr Pointer { get; }
        }

        // Unity's IL2CPP makes a native entry for a method that has an attribute of this name.
        [AttributeUsage(AttributeTargets.Method)]
        private sealed class MonoPInvokeCallbackAttribute : Attribute
        {
            public MonoPInvokeCallbackAttribute(Type signature) => Signature = signature;

            public Type Signature { get; }
        }
    }
}
