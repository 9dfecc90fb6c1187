#if NETSTANDARD
namespace System.Runtime.CompilerServices;

/// <summary>The compiler knows this attribute by its name, and .NET Standard lacks it.</summary>
[AttributeUsage(AttributeTargets.Parameter)]
internal sealed class CallerArgumentExpressionAttribute(string parameterName) : Attribute
{
    public string ParameterName => parameterName;
}
#endif
