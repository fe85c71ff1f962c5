/* Every process of a confined Rust build loads this library. It replaces two calls that the sandbox
 * refuses with copies, which the sandbox checks like any other reading and writing. */
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

/* Moves a file by copying it into a new one with this mode. The two paths may be the same. */
static int move_by_copying(const char *from, const char *to, mode_t mode) {
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0) return -1;
    ssize_t sent = -1;
    if (unlink(from) == 0) {
        unlink(to);
        int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (copy >= 0) {
            while ((sent = sendfile(copy, source, NULL, 1 << 30)) > 0) {}
            close(copy);
        }
    }
    close(source);
    return (int)sent;
}

/* rustc moves its output out of a temporary folder. Version 1 of Landlock refuses every move
 * between folders with EXDEV. */
int rename(const char *from, const char *to) {
    struct stat file;
    int result = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (result == 0 || errno != EXDEV || lstat(from, &file) != 0 || !S_ISREG(file.st_mode)) return result;
    return move_by_copying(from, to, file.st_mode & 0777);
}

/* GNU ld makes a build script executable with chmod, which the sandbox only pretends to do. */
int chmod(const char *path, mode_t mode) {
    struct stat file;
    if (lstat(path, &file) != 0) return -1;
    if (!S_ISREG(file.st_mode) || !(mode & ~file.st_mode & S_IXUSR)) return 0;
    return move_by_copying(path, path, mode & 0777);
}
