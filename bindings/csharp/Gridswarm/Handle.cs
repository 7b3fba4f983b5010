using System;
using System.Runtime.InteropServices;
using System.Threading;

namespace Gridswarm.Interop;

/// <summary>Owns one object of the C library.</summary>
internal sealed unsafe class Handle<T> : SafeHandle where T : unmanaged
{
    internal delegate void Free(T* pointer);

    private const int Changing = -1;

    private readonly Free _free;
    private readonly string _name;

    /// <summary>How many calls are reading it, or <see cref="Changing"/>.</summary>
    private int _users;

    internal Handle(T* pointer, Free free, string name) : base(IntPtr.Zero, ownsHandle: true)
    {
        (_free, _name) = (free, name);
        SetHandle((IntPtr)pointer);
    }

    public override bool IsInvalid => handle == IntPtr.Zero;

    /// <summary>Lends it to a call that only reads it.</summary>
    internal Lease Read() => new(this, changes: false);

    /// <summary>Lends it to a call that must be its only one.</summary>
    internal Lease Change() => new(this, changes: true);

    protected override bool ReleaseHandle()
    {
        _free((T*)handle);
        return true;
    }

    private bool TryEnter(bool changes)
    {
        int users;
        do
        {
            users = Volatile.Read(ref _users);
            if (changes ? users != 0 : users == Changing)
            {
                return false;
            }
        }
        while (Interlocked.CompareExchange(ref _users, changes ? Changing : users + 1, users) != users);
        return true;
    }

    /// <summary>
    /// Keeps the object alive during a call, and turns a race between threads into an exception.
    /// The default is a null pointer.
    /// </summary>
    internal readonly struct Lease : IDisposable
    {
        private readonly Handle<T>? _owner;
        private readonly bool _changes;

        internal Lease(Handle<T> owner, bool changes)
        {
            if (owner.IsClosed)
            {
                throw new ObjectDisposedException(owner._name);
            }
            bool added = false;
            owner.DangerousAddRef(ref added);
            if (!owner.TryEnter(changes))
            {
                owner.DangerousRelease();
                throw new InvalidOperationException($"Another thread is using this {owner._name}.");
            }
            (_owner, _changes) = (owner, changes);
        }

        internal T* Pointer => _owner is null ? null : (T*)_owner.handle;

        public void Dispose()
        {
            if (_owner is not null)
            {
                Interlocked.Add(ref _owner._users, _changes ? -Changing : -1);
                _owner.DangerousRelease();
            }
        }
    }
}
