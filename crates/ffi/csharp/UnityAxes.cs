#nullable enable
using System;

namespace Skirmish
{
    /// <summary>
    /// Unity is left-handed, with forward along +Z and angles in degrees clockwise. Skirmish is its
    /// mirror image in Z. Sizes, such as half extents, are the same in both.
    /// </summary>
    public static class UnityAxes
    {
        private const float DegreesPerRadian = (float)(180 / Math.PI);

        /// <summary>A position or a velocity, from either set of axes to the other.</summary>
        public static Vec3 Mirror(Vec3 vector) => new(vector.X, vector.Y, -vector.Z);

        /// <summary>The yaw for a transform's <c>eulerAngles.y</c>.</summary>
        public static float YawFromUnity(float degrees) => -degrees / DegreesPerRadian;

        /// <summary>The <c>eulerAngles.y</c> for a yaw.</summary>
        public static float YawToUnity(float yaw) => -yaw * DegreesPerRadian;

        /// <summary>The indices for a mesh's <c>triangles</c>, wound so that mirrored faces face as they did.</summary>
        public static uint[] TrianglesFromUnity(int[] triangles)
        {
            uint[] indices = Array.ConvertAll(triangles, index => (uint)index);
            Array.Reverse(indices);
            return indices;
        }

#if UNITY_5_3_OR_NEWER
        /// <summary>A position or a velocity in Skirmish's axes.</summary>
        public static Vec3 ToSkirmish(this UnityEngine.Vector3 vector) => new(vector.x, vector.y, -vector.z);

        /// <summary>A position or a velocity in Unity's axes.</summary>
        public static UnityEngine.Vector3 ToUnity(this Vec3 vector) => new(vector.X, vector.Y, -vector.Z);
#endif
    }
}
