/* Jousting.exe: runs the site with no terminal, and shows its last words if it fails. */

#include <stdio.h>
#include <wchar.h>
#include <windows.h>

#define LONGEST_PATH 2048
#define LAST_WORDS 1200

static int complain(const wchar_t *message) {
    MessageBoxW(NULL, message, L"Jousting", MB_ICONERROR | MB_SETFOREGROUND);
    return 1;
}

/* Shows the end of what the log has gained since `start`. */
static int show_failure(HANDLE log, DWORD start, const wchar_t *log_path) {
    static char bytes[LAST_WORDS + 1];
    static wchar_t words[LAST_WORDS + 1], message[LAST_WORDS + 2 * LONGEST_PATH];
    DWORD end = GetFileSize(log, NULL), count;
    SetFilePointer(log, end - start > LAST_WORDS ? end - LAST_WORDS : start, NULL, FILE_BEGIN);
    ReadFile(log, bytes, LAST_WORDS, &count, NULL);
    MultiByteToWideChar(CP_UTF8, 0, bytes, -1, words, ARRAYSIZE(words));
    swprintf(message, ARRAYSIZE(message), L"Jousting has stopped.\n\n%ls\nThis is also in %ls", words, log_path);
    return complain(message);
}

int WINAPI wWinMain(HINSTANCE self, HINSTANCE previous, wchar_t *arguments, int show) {
    static wchar_t python[2 * LONGEST_PATH], temporary[LONGEST_PATH], log_path[2 * LONGEST_PATH];
    wchar_t command[] = L"python.exe -X utf8 -m jousting_site serve --open";

    GetModuleFileNameW(NULL, python, LONGEST_PATH);
    wcscpy(wcsrchr(python, L'\\'), L"\\python\\python.exe");
    if (GetFileAttributesW(python) == INVALID_FILE_ATTRIBUTES)
        return complain(L"Unpack the whole zip first: right-click it, and choose Extract All. "
                        L"Then double-click Jousting in the new folder, and leave it beside the folder called python.");

    GetTempPathW(LONGEST_PATH, temporary);
    swprintf(log_path, ARRAYSIZE(log_path), L"%lsjousting.log", temporary);
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    HANDLE log = CreateFileW(log_path, GENERIC_READ | FILE_APPEND_DATA, FILE_SHARE_READ | FILE_SHARE_WRITE, &inherited,
                             OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, NULL);
    DWORD start = SetFilePointer(log, 0, NULL, FILE_END), status;
    HANDLE nothing = CreateFileW(L"NUL", GENERIC_READ, FILE_SHARE_READ, &inherited, OPEN_EXISTING, 0, NULL);

    /* A hidden console, not pythonw.exe with none: a program that the site starts would then open one of its own. */
    STARTUPINFOW streams = {.cb = sizeof streams, .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = nothing, .hStdOutput = log, .hStdError = log};
    PROCESS_INFORMATION site;
    /* It works in the temporary folder, or the browser that it opens would keep this one from being deleted. */
    if (!CreateProcessW(python, command, NULL, NULL, TRUE, CREATE_NO_WINDOW, NULL, temporary, &streams, &site))
        return complain(L"Windows would not run python\\python.exe. A virus scanner may have blocked it.");
    WaitForSingleObject(site.hProcess, INFINITE);
    GetExitCodeProcess(site.hProcess, &status);
    return status ? show_failure(log, start, log_path) : 0;
}
