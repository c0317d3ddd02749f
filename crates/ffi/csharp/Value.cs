#nullable enable
using System;

namespace Skirmish
{
    /// <summary>
    /// The value of a blackboard key, or of a declared node's parameter. The default is unset.
    /// Reading it as another kind than it is throws.
    /// </summary>
    public readonly unsafe struct Value
    {
        private readonly KeyValue raw;
        private readonly string? text;

        private Value(KeyValue raw, string? text = null) => (this.raw, this.text) = (raw, text);

        /// <summary>What it holds.</summary>
        public ValueKind Kind => raw.Kind;

        /// <summary>A <c>Bool</c>.</summary>
        public bool Flag => As(ValueKind.Flag).Flag;

        /// <summary>An <c>Int</c>.</summary>
        public int WholeNumber => As(ValueKind.Integral).Integer;

        /// <summary>A <c>Float</c> or an <c>Int</c>.</summary>
        public float Number => Kind == ValueKind.Integral ? raw.Integer : As(ValueKind.Number).Number;

        /// <summary>A <c>Name</c> or a <c>String</c>, or the name of an <c>Enum</c>, a <c>Class</c> or a <c>Tag</c>.</summary>
        public string Text => text ?? throw Misread(ValueKind.Text);

        /// <summary>A <c>Vector</c>, or a <c>Rotator</c> as radians of pitch, yaw and roll.</summary>
        public Vec3 Vector => As(ValueKind.Vector).Vector;

        /// <summary>An <c>Object</c>, or none if it is unset.</summary>
        public ActorId Actor => Kind == ValueKind.Unset ? ActorId.None : As(ValueKind.Actor).Actor;

        /// <summary>A flag.</summary>
        public static implicit operator Value(bool flag) => new(new KeyValue { Kind = ValueKind.Flag, Flag = flag });

        /// <summary>A whole number.</summary>
        public static implicit operator Value(int number) => new(new KeyValue { Kind = ValueKind.Integral, Integer = number });

        /// <summary>A number.</summary>
        public static implicit operator Value(float number) => new(new KeyValue { Kind = ValueKind.Number, Number = number });

        /// <summary>Text, or for null nothing.</summary>
        public static implicit operator Value(string? text) =>
            text == null ? default : new Value(new KeyValue { Kind = ValueKind.Text }, text);

        /// <summary>A vector.</summary>
        public static implicit operator Value(Vec3 vector) => new(new KeyValue { Kind = ValueKind.Vector, Vector = vector });

        /// <summary>An actor, or for none nothing.</summary>
        public static implicit operator Value(ActorId actor) =>
            actor == ActorId.None ? default : new Value(new KeyValue { Kind = ValueKind.Actor, Actor = actor });

        internal static Value FromNative(KeyValue raw) => new(raw, raw.Kind == ValueKind.Text ? Utf8.Read(raw.Text) : null);

        // Free its text afterwards.
        internal KeyValue ToNative()
        {
            KeyValue native = raw;
            native.Text = Utf8.Allocate(text);
            return native;
        }

        private KeyValue As(ValueKind kind) => Kind == kind ? raw : throw Misread(kind);

        private InvalidOperationException Misread(ValueKind kind) => new($"The value is {Kind}, not {kind}.");
    }

    public sealed unsafe partial class Sim
    {
        private KeyArgument[] argumentBuffer = Array.Empty<KeyArgument>();

        /// <summary>Reads a key of an actor's blackboard.</summary>
        public Value Key(ActorId actor, string key)
        {
            KeyValue value;
            Check(Native.skirmish_sim_key(Id, actor, key, &value));
            return Value.FromNative(value);
        }

        /// <summary>Writes a key of an actor's blackboard. The default value clears it.</summary>
        public void SetKey(ActorId actor, string key, Value value)
        {
            KeyValue native = value.ToNative();
            Status status = Native.skirmish_sim_set_key(Id, actor, key, native);
            Utf8.Free(native.Text);
            Check(status);
        }

        /// <summary>Reads an argument of a declared task that is running, or that started in the last step.</summary>
        public Value TaskArgument(TicketId ticket, string name)
        {
            KeyValue value;
            Check(Native.skirmish_sim_task_argument(Id, ticket, name, &value));
            return Value.FromNative(value);
        }

        /// <summary>
        /// Sets a declared condition for one actor, or with none for all who have no value of their own.
        /// It holds wherever a tree gives these arguments; a parameter that is left out may have any value.
        /// </summary>
        public void SetCondition(ActorId actor, string name, bool isTrue, params (string Name, Value Value)[] arguments)
        {
            if (argumentBuffer.Length < arguments.Length)
            {
                argumentBuffer = new KeyArgument[arguments.Length];
            }
            fixed (KeyArgument* native = argumentBuffer)
            {
                for (int i = 0; i < arguments.Length; i++)
                {
                    native[i] = new KeyArgument { name = Utf8.Allocate(arguments[i].Name), Value = arguments[i].Value.ToNative() };
                }
                Status status = Native.skirmish_sim_set_condition(Id, actor, name, isTrue, native, (nuint)arguments.Length);
                for (int i = 0; i < arguments.Length; i++)
                {
                    Utf8.Free(native[i].name);
                    Utf8.Free(native[i].Value.Text);
                }
                Check(status);
            }
        }
    }
}
