/* An sh.exe for the tests under Wine, where the sh of Git for Windows cannot fork. It hands its
 * arguments to the /bin/sh of the machine. Wine gives no way to wait for such a process or to read
 * from it, so its output and exit code come back through files. */
#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <windows.h>
#include <shlwapi.h>

static const wchar_t *COMMAND =
    L"sh -c \"sh \\\"$@\\\" >$0.out 2>$0.err; echo $? >$0.part; mv $0.part $0.code\" %ls %ls";

static wchar_t stem[64];

static FILE *open_result(const wchar_t *extension) {
    wchar_t path[80];
    swprintf(path, ARRAYSIZE(path), L"Z:%ls.%ls", stem, extension);
    return _wfopen(path, L"rbD"); /* D deletes it at its close. */
}

static void pass_on(const wchar_t *extension, FILE *stream) {
    FILE *file = open_result(extension);
    _setmode(_fileno(stream), _O_BINARY);
    for (int byte; (byte = getc(file)) != EOF;) putc(byte, stream);
    fclose(file);
}

int main(void) {
    static wchar_t command[32768];
    swprintf(stem, ARRAYSIZE(stem), L"/tmp/wine-sh-%lu-%lu", GetCurrentProcessId(), GetTickCount());
    swprintf(command, ARRAYSIZE(command), COMMAND, stem, PathGetArgsW(GetCommandLineW()));
    STARTUPINFOW startup = {.cb = sizeof startup};
    PROCESS_INFORMATION process;
    if (!CreateProcessW(L"Z:\\bin\\sh", command, NULL, NULL, FALSE, 0, NULL, NULL, &startup, &process))
        return 127;

    FILE *result;
    while (!(result = open_result(L"code"))) Sleep(5);
    int code = 127;
    fscanf(result, "%d", &code);
    fclose(result);
    pass_on(L"out", stdout);
    pass_on(L"err", stderr);
    return code;
}
