#nullable enable
using System;

namespace Skirmish
{
    /// <summary>A call that Skirmish refused.</summary>
    public sealed class SkirmishException : Exception
    {
        internal SkirmishException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of fault.</summary>
        public Status Status { get; }
    }

    /// <summary>What holds for the whole process.</summary>
    public static unsafe class Library
    {
        /// <summary>Why the last call on this thread failed, such as a <c>Try</c> method.</summary>
        public static string LastError => Utf8.Read(Native.skirmish_last_error());

        /// <summary>
        /// Sets how many threads share each step and each bake, or with 0 one for each core. With
        /// 1, the default, a call works on the thread that makes it.
        /// </summary>
        public static void SetThreads(uint threads) => Check(Native.skirmish_set_threads(threads));

        internal static void Check(Status status)
        {
            if (status != Status.Ok)
            {
                throw new SkirmishException(status, LastError);
            }
        }

        internal static bool CheckUnlessRefused(Status status)
        {
            if (status == Status.Refused)
            {
                return false;
            }
            Check(status);
            return true;
        }
    }
}
