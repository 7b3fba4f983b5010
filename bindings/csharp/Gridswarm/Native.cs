using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Gridswarm.Interop
{
    internal static unsafe partial class Native
    {
        static Native()
        {
            if (gs_abi_version() != GS_ABI_VERSION)
            {
                throw new NotSupportedException("The native gridswarm library does not go with this assembly.");
            }
        }

        internal delegate GsResult Saving(GsBytes* bytes);

        /// <summary>Throws unless a call succeeded.</summary>
        internal static void Check(GsResult result)
        {
            if (result != GsResult.Ok)
            {
                throw new GridswarmException((ErrorCode)result, Text(gs_error_message()));
            }
        }

        internal static T Given<T>(T? argument, string name) where T : class =>
            argument ?? throw new ArgumentNullException(name);

        internal static string Text(byte* text) => Marshal.PtrToStringUTF8((IntPtr)text) ?? "";

        /// <summary>The text as C takes it, in <paramref name="room"/> if it fits. It would end at a zero, so none is allowed.</summary>
        internal static Span<byte> Utf8(string text, string name, Span<byte> room = default)
        {
            if (Given(text, name).Contains('\0'))
            {
                throw new ArgumentException("The text has a zero character.", name);
            }
            int length = Encoding.UTF8.GetByteCount(text) + 1;
            var bytes = length <= room.Length ? room[..length] : new byte[length];
            bytes[Encoding.UTF8.GetBytes(text, bytes)] = 0;
            return bytes;
        }

        internal static byte[] Save(Saving save)
        {
            GsBytes* bytes;
            Check(gs_bytes_new(&bytes));
            try
            {
                byte* data;
                nuint length;
                Check(save(bytes));
                Check(gs_bytes_view(bytes, &data, &length));
                return new ReadOnlySpan<byte>(data, checked((int)length)).ToArray();
            }
            finally
            {
                gs_bytes_free(bytes);
            }
        }
    }

    /// <summary>
    /// A copy of a native array, in memory that is reused. A span of it stays safe to read whatever
    /// becomes of the native one.
    /// </summary>
    internal sealed unsafe class Column<T> where T : unmanaged
    {
        private T[] _items = [];
        private int _count;

        internal ReadOnlySpan<T> Items => new(_items, 0, _count);

        /// <summary>A null pointer is an empty column.</summary>
        internal void CopyFrom(void* items, nuint count)
        {
            _count = items is null ? 0 : checked((int)count);
            if (_items.Length < _count)
            {
                _items = new T[Math.Max(_count, 2 * _items.Length)];
            }
            new ReadOnlySpan<T>(items, _count).CopyTo(_items);
        }
    }
}

namespace System.Runtime.CompilerServices
{
    /// <summary>The compiler needs this for records, and .NET Standard lacks it.</summary>
    internal static class IsExternalInit;
}
