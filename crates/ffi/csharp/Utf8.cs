#nullable enable
using System;
using System.Collections.Concurrent;
using System.Runtime.InteropServices;
using System.Text;

namespace Skirmish
{
    // Text to and from the library.
    internal static unsafe class Utf8
    {
        private static readonly ConcurrentDictionary<long, string> Names = new();

        // The library never frees a name, so its address stands for it and each is decoded once.
        public static string Name(byte* name) => Names.GetOrAdd((long)name, address => Read((byte*)address));

        public static string Read(byte* text) => text == null ? "" : Encoding.UTF8.GetString(text, Length(text));

        // The count includes the NUL.
        public static string Read(byte[] text, nuint count) => Encoding.UTF8.GetString(text, 0, (int)count - 1);

        // Free it with Marshal.FreeHGlobal.
        public static byte* Allocate(string? text)
        {
            if (text == null)
            {
                return null;
            }
            int length = Encoding.UTF8.GetByteCount(text);
            var bytes = (byte*)Marshal.AllocHGlobal(length + 1);
            fixed (char* characters = text)
            {
                bytes[Encoding.UTF8.GetBytes(characters, text.Length, bytes, length)] = 0;
            }
            return bytes;
        }

        public static void Free(byte* text) => Marshal.FreeHGlobal((IntPtr)text);

        private static int Length(byte* text)
        {
            int length = 0;
            while (text[length] != 0)
            {
                length++;
            }
            return length;
        }
    }
}
