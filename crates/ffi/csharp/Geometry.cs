#nullable enable
using System;

namespace Skirmish
{
    public partial struct Vec3
    {
        /// <summary>A point or a direction, from its three coordinates.</summary>
        public Vec3(float x, float y, float z) => (X, Y, Z) = (x, y, z);

        /// <summary>The sum of two vectors.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference of two vectors.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>A scaled vector.</summary>
        public static Vec3 operator *(Vec3 a, float scale) => new(a.X * scale, a.Y * scale, a.Z * scale);

        /// <inheritdoc/>
        public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");
    }

    public partial struct Place
    {
        /// <summary>An actor, wherever it is.</summary>
        public static implicit operator Place(ActorId actor) => actor == ActorId.None
            ? throw new ArgumentException("No actor is no place.", nameof(actor))
            : new Place { Actor = actor };

        /// <summary>A fixed point.</summary>
        public static implicit operator Place(Vec3 point) => new() { Point = point };
    }

    public partial struct Shape
    {
        /// <summary>A box, turned by <paramref name="yaw"/> radians.</summary>
        public static Shape Box(Vec3 center, Vec3 halfExtents, float yaw = 0) =>
            new() { Kind = ShapeKind.Box, Center = center, HalfExtents = halfExtents, Yaw = yaw };

        /// <summary>An upright cylinder.</summary>
        public static Shape Cylinder(Vec3 center, float radius, float height) =>
            new() { Kind = ShapeKind.Cylinder, Center = center, HalfExtents = new Vec3(radius, height / 2, radius) };
    }
}
