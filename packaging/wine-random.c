/* Rust's standard library takes its random numbers from ProcessPrng in bcryptprimitives.dll, which
 * Windows 10 has and Wine 8 lacks. scripts/cross-tests.sh builds this file in its place. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *buffer, SIZE_T length) {
    return RtlGenRandom(buffer, (ULONG)length);
}
