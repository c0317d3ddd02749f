#nullable enable
using System;
using System.Collections;
using System.Collections.Generic;

namespace Skirmish
{
    /// <summary>
    /// The first items of an array. A method that returns one writes over them in its next call, so
    /// that a step allocates nothing; <see cref="ToArray"/> makes a copy to keep.
    /// </summary>
    public readonly struct Slice<T> : IEnumerable<T>
    {
        private readonly T[]? array;

        /// <summary>The first <paramref name="count"/> items of an array.</summary>
        public Slice(T[] array, int count)
        {
            this.array = array ?? throw new ArgumentNullException(nameof(array));
            Count = (uint)count <= array.Length ? count : throw new ArgumentOutOfRangeException(nameof(count));
        }

        /// <summary>How many items there are.</summary>
        public int Count { get; }

        internal T[] Array => array ?? System.Array.Empty<T>();

        /// <summary>One item.</summary>
        public ref T this[int index] =>
            ref Array[(uint)index < Count ? index : throw new ArgumentOutOfRangeException(nameof(index))];

        /// <summary>A whole array.</summary>
        public static implicit operator Slice<T>(T[] array) =>
            new(array ?? throw new ArgumentNullException(nameof(array)), array.Length);

        /// <summary>A copy of the items.</summary>
        public T[] ToArray()
        {
            var copy = new T[Count];
            System.Array.Copy(Array, copy, Count);
            return copy;
        }

        /// <summary>Serves <c>foreach</c> without allocating.</summary>
        public Enumerator GetEnumerator() => new(this);

        IEnumerator<T> IEnumerable<T>.GetEnumerator() => ((IEnumerable<T>)ToArray()).GetEnumerator();

        IEnumerator IEnumerable.GetEnumerator() => ToArray().GetEnumerator();

        /// <summary>A place in a slice.</summary>
        public struct Enumerator
        {
            private readonly Slice<T> slice;
            private int index;

            internal Enumerator(Slice<T> slice) => (this.slice, index) = (slice, -1);

            /// <summary>The item here.</summary>
            public readonly ref T Current => ref slice[index];

            /// <summary>Goes to the next item, and says whether there is one.</summary>
            public bool MoveNext() => ++index < slice.Count;
        }
    }
}
