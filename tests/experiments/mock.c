// Preloaded into the subject, this makes the file system behave as those of some clusters do.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Fails with the error number in this environment variable, if it is set.
static int outcome(const char *variable) {
    const char *number = getenv(variable);
    if (!number) return 0;
    errno = atoi(number);
    return -1;
}

// While the directory `hold` exists, a file whose name contains HOLD is kept from its sync.
static void hold(int file) {
    char link[64], name[4096] = {0};
    snprintf(link, sizeof link, "/proc/self/fd/%d", file);
    if (!getenv("HOLD") || readlink(link, name, sizeof name - 1) < 0) return;
    while (strstr(name, getenv("HOLD")) && access("hold", F_OK) == 0) {
        mkdir("hold/reached", 0777);
        usleep(5000);
    }
}

int flock(int file, int operation) { return outcome("LOCK_ERROR"); }

int fsync(int file) {
    struct stat status;
    fstat(file, &status);
    hold(file);
    return outcome(S_ISDIR(status.st_mode) ? "DIRECTORY_SYNC_ERROR" : "SYNC_ERROR");
}

int fdatasync(int file) { return fsync(file); }
