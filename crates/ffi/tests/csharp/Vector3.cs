namespace UnityEngine;

// Stands in for Unity's.
public record struct Vector3(float x, float y, float z);
