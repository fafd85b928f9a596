#nullable enable
using System;
using System.Numerics;

namespace Underfoot
{
    public partial struct Hit
    {
        /// <summary>A position, and whatever else is known of a contact.</summary>
        public Hit(Vector3 position, ColliderId collider = ColliderId.None, int triangle = -1, ImpactId impact = ImpactId.None)
            : this() => (Position, Collider, Triangle, Impact) = (position, collider, triangle, impact);
    }

    public partial struct WheelContact
    {
        /// <summary>A contact with the defaults.</summary>
        public WheelContact(Wheel wheel, Hit hit)
        {
            this = Default;
            (Wheel, Hit) = (wheel, hit);
        }
    }

    public partial struct FootContact
    {
        /// <summary>A contact with the defaults.</summary>
        public FootContact(Foot foot, Hit hit)
        {
            this = Default;
            (Foot, Hit) = (foot, hit);
        }
    }

    public partial struct Strike
    {
        /// <summary>A strike with the defaults.</summary>
        public Strike(Hit hit)
        {
            this = Default;
            Hit = hit;
        }
    }

    public partial struct VehicleSettings
    {
        /// <summary>The defaults, with this many wheels.</summary>
        public VehicleSettings(ushort wheels)
        {
            this = Default;
            Wheels = wheels;
        }
    }

    public partial struct WalkerSettings
    {
        /// <summary>The defaults, with this many feet.</summary>
        public WalkerSettings(ushort feet)
        {
            this = Default;
            Feet = feet;
        }
    }

    public partial struct Wheel : IEquatable<Wheel>
    {
        /// <summary>One wheel of a vehicle, from 0.</summary>
        public Wheel(VehicleId vehicle, int index) : this() => (Vehicle, Index) = (vehicle, index);

        /// <inheritdoc/>
        public readonly bool Equals(Wheel other) => Vehicle == other.Vehicle && Index == other.Index;

        /// <inheritdoc/>
        public override readonly bool Equals(object? other) => other is Wheel wheel && Equals(wheel);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine((ulong)Vehicle, Index);

        /// <summary>Whether they are the same wheel.</summary>
        public static bool operator ==(Wheel left, Wheel right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Wheel left, Wheel right) => !left.Equals(right);
    }

    public partial struct Foot : IEquatable<Foot>
    {
        /// <summary>One foot of a walker, from 0.</summary>
        public Foot(WalkerId walker, int index) : this() => (Walker, Index) = (walker, index);

        /// <inheritdoc/>
        public readonly bool Equals(Foot other) => Walker == other.Walker && Index == other.Index;

        /// <inheritdoc/>
        public override readonly bool Equals(object? other) => other is Foot foot && Equals(foot);

        /// <inheritdoc/>
        public override readonly int GetHashCode() => HashCode.Combine((ulong)Walker, Index);

        /// <summary>Whether they are the same foot.</summary>
        public static bool operator ==(Foot left, Foot right) => left.Equals(right);

        /// <summary>Whether they differ.</summary>
        public static bool operator !=(Foot left, Foot right) => !left.Equals(right);
    }
}
