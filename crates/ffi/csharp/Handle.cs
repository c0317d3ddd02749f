#nullable enable
using System;

namespace Skirmish
{
    /// <summary>An object of the native library. Use each from one thread at a time.</summary>
    public abstract class Handle : IDisposable
    {
        private protected Handle(ulong id) => Id = id;

        /// <summary>Frees an object that was never disposed.</summary>
        ~Handle() => Release();

        /// <summary>The handle, for the calls of <see cref="Native"/>.</summary>
        public ulong Id { get; }

        /// <summary>Frees it. What was made from it stays valid, and later calls on it throw.</summary>
        public void Dispose()
        {
            Release();
            GC.SuppressFinalize(this);
        }

        // No handle is reused, so a second release is refused and does no harm.
        private void Release() => _ = Native.skirmish_destroy(Id);

        private protected virtual void Check(Status status)
        {
            GC.KeepAlive(this);
            Library.Check(status);
        }

        private protected static ulong IdOf(Handle? handle) => handle?.Id ?? 0;

        // Makes room after a call that had too little, and says whether to call again.
        private protected static bool Grew<T>(Status status, ref T[] buffer, nuint count)
        {
            if (status != Status.ShortBuffer)
            {
                return false;
            }
            buffer = new T[checked((int)(count + count / 2))];
            return true;
        }
    }

    public sealed unsafe partial class Ground
    {
        /// <summary>
        /// Makes ground of navmeshes that were baked before, in the order of the definitions' meshes.
        /// The scenery only answers rays, so it may be empty where the game's physics does that.
        /// </summary>
        public static Ground FromNavmeshes(Definitions definitions, Scenery scenery, params Navmesh[] navmeshes)
        {
            ulong ground;
            fixed (ulong* ids = Array.ConvertAll(navmeshes, IdOf))
            {
                Library.Check(Native.skirmish_ground_from_navmeshes(
                    IdOf(definitions), ids, (nuint)navmeshes.Length, IdOf(scenery), &ground));
            }
            GC.KeepAlive((definitions, scenery, navmeshes));
            return new Ground(ground);
        }
    }
}
