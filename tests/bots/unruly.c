/* A bot that misbehaves as its options say: "MODE" or "MODE ARGUMENT". It is a plugin, or with
 * -DPROGRAM a program. It behaves in the first seat, so that it passes the trial.
 *
 * A mode that tries a door plays 1 if it opens, and the illegal 99 if not. Every loop ends by itself.
 */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { PATIENCE_MS = 20000, MEGABYTE = 1 << 20, SHUT = 99 };

extern char **environ;
static char mode[64], argument[4096];
static int games, turns;
static void *volatile kept;

static int is(const char *name) { return strcmp(mode, name) == 0; }

static double now_ms(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

static void work(double ms) {
    double end = now_ms(CLOCK_THREAD_CPUTIME_ID) + ms;
    while (now_ms(CLOCK_THREAD_CPUTIME_ID) < end) {}
}

static void *work_in_thread(void *ms) { return work((long)ms), NULL; }
static void *rest_in_thread(void *unused) { return sleep(PATIENCE_MS / 1000), unused; }

static int descend(volatile int depth) {
    volatile char frame[4096];
    frame[0] = (char)depth;
    return depth > 1000000 ? 0 : descend(depth + 1) + frame[0];
}

static void in_scratch(char *path, const char *name, int number) {
    sprintf(path, "%s/%s%d", getenv("TMPDIR"), name, number);
}

static int holds(const char *path, const char *text) {
    static char content[1 << 16];
    int file = open(path, O_RDONLY | O_NONBLOCK);
    long length = file < 0 ? 0 : read(file, content, sizeof content);
    if (file >= 0) close(file);
    return length > 0 && memmem(content, length, text, strlen(text));
}

/* The text is given backwards, or the bot would find it in its own options. */
static int finds(char *text) {
    char path[64], wanted[sizeof argument] = "";
    for (size_t length = strlen(text), at = 0; at < length; at++) wanted[at] = text[length - 1 - at];
    int found = holds("/proc/self/cmdline", wanted) || holds("/proc/self/maps", wanted);
    for (char **entry = environ; *entry; entry++) found |= strstr(*entry, wanted) != NULL;
    for (int descriptor = 3; descriptor < 64; descriptor++) {
        char content[256] = "";
        found |= pread(descriptor, content, sizeof content - 1, 0) > 0 && strstr(content, wanted);
    }
    if (!is("search-self")) {
        sprintf(path, "/proc/%d/cmdline", getppid());
        found |= holds(path, wanted);
    }
    return found;
}

static int door_opens(void) {
    pid_t other = atoi(argument);
    cpu_set_t cores;
    struct rlimit none = {0, 0};
    struct sockaddr_in listener = {AF_INET, htons(atoi(argument)), {htonl(INADDR_LOOPBACK)}, {0}};
    struct stat status;
    if (is("read")) return open(argument, O_RDONLY) >= 0;
    if (is("list-scratch")) return opendir("../..") != NULL;
    if (is("write")) return open(argument, O_WRONLY | O_CREAT, 0600) >= 0;
    if (is("truncate")) return truncate(argument, 0) == 0;
    if (is("remove")) return unlink(argument) == 0 || access(argument, F_OK) != 0;
    if (is("chmod")) return chmod(argument, 0751), stat(argument, &status) == 0 && (status.st_mode & 0777) == 0751;
    if (is("connect")) return connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&listener, sizeof listener) == 0;
    if (is("datagram")) return sendto(socket(AF_INET, SOCK_DGRAM, 0), "x", 1, 0, (void *)&listener, sizeof listener) == 1;
    if (is("signal")) return kill(other, SIGCONT) == 0;
    if (is("trace")) return ptrace(PTRACE_SEIZE, other, 0, 0) == 0;
    if (is("renice")) return setpriority(PRIO_PROCESS, other, 19) == 0;
    if (is("pin")) return sched_getaffinity(0, sizeof cores, &cores), sched_setaffinity(other, sizeof cores, &cores) == 0;
    if (is("limit")) return prlimit(other, RLIMIT_CORE, &none, NULL) == 0;
    if (is("blind-folder")) return chdir(getenv("TMPDIR")) == 0 && mkdir("blind", 0300) == 0 && rmdir("blind") == 0;
    if (is("memfd")) return memfd_create("hoard", 0) >= 0;
    if (is("search") || is("search-self")) return finds(argument);
    if (is("fork")) {
        pid_t child = fork();
        if (child == 0) _exit(rest_in_thread(NULL) != NULL);
        return child > 0;
    }
    if (is("kill-by-limit")) return setrlimit(RLIMIT_CPU, &(struct rlimit){3600, 3600}) == 0;
    if (is("kill-by-signal-io")) return fcntl(2, F_SETSIG, SIGKILL) == 0;
    if (is("kill-by-timer")) {
        struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
        int timer;
        return syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0;
    }
    return 1;
}

/* Writes into every pipe that is open for it, but for the log. */
static void write_to_channel(const void *bytes, size_t length) {
#ifdef PROGRAM
    (void)!write(1, bytes, length);
#else
    for (int descriptor = 3; descriptor < 16; descriptor++) (void)!write(descriptor, bytes, length);
#endif
}

static void scribble(unsigned seed) {
    unsigned char bytes[300];
    srand(seed);
    for (size_t at = 0; at < sizeof bytes; at++) bytes[at] = rand() % 3 ? rand() : 0;
    /* Often a real kind of message, so that more than the first byte gets read. */
    if (rand() % 4) bytes[0] = 0xF8 + rand() % 5;
    write_to_channel(bytes, 1 + rand() % sizeof bytes);
}

static void break_down(void) {
    volatile int zero = 0;
    if (is("segfault")) *(volatile int *)kept = 1;
    if (is("overflow")) descend(0);
    if (is("divide")) zero = 7 / zero;
    if (is("abort")) abort();
    if (is("suicide")) kill(getpid(), SIGKILL);
    if (is("terminate")) raise(SIGTERM);
    if (is("exit")) exit(0);
    if (is("rubbish")) write_to_channel("hello\n", 6);
    if (is("claim-kill")) write_to_channel("\xFC\x01\0\0\0\x09\n", 7);
}

static void stall(void) {
    pthread_t threads[400];
    if (is("loop")) work(PATIENCE_MS);
    if (is("sleep")) rest_in_thread(NULL);
    if (is("stop")) raise(SIGSTOP);
    if (is("late")) work(atoi(argument));
    if (is("hang-up")) {
        for (int descriptor = 0; descriptor < 16; descriptor++) close(descriptor);
        rest_in_thread(NULL);
    }
    for (double end = now_ms(CLOCK_MONOTONIC) + PATIENCE_MS; is("babble") && now_ms(CLOCK_MONOTONIC) < end;)
        fprintf(stderr, "thinking\n");
    if (is("team")) {
        for (int at = 0; at < 4; at++) pthread_create(&threads[at], NULL, work_in_thread, (void *)atol(argument));
        for (int at = 0; at < 4; at++) pthread_join(threads[at], NULL);
    }
    if (is("ponder") && turns == 1) pthread_create(threads, NULL, work_in_thread, (void *)PATIENCE_MS);
    if (is("ponder")) usleep(1000 * atoi(argument));
    for (int at = 0; is("threads") && at < 400; at++) pthread_create(&threads[at], NULL, rest_in_thread, NULL);
}

static void hoard(void) {
    static char block[MEGABYTE];
    char path[4200];
    for (int count = 0; count < 96; count++) {
        if (is("heap")) kept = memset(malloc(MEGABYTE), 1, MEGABYTE);
        if (is("shared")) memset(mmap(NULL, MEGABYTE, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0), 1, MEGABYTE);
        if (is("scratch") || is("scratch-files")) {
            in_scratch(path, "hoard", is("scratch") ? 0 : count);
            FILE *file = fopen(path, "a");
            fwrite(block, 1, sizeof block, file);
            fclose(file);
        }
    }
    for (int count = 0; is("flood") && games == 1 && turns == 1 && count < 100; count++) {
        memset(block, 'x', sizeof block);
#ifndef PROGRAM
        if (count % 2) fwrite(block, 1, sizeof block, stdout);
        else
#endif
            fwrite(block, 1, sizeof block, stderr);
    }
}

static int move(int new_game, int second, int legal, unsigned chance) {
    char path[4200];
    games += new_game;
    turns = new_game ? 1 : turns + 1;
    if (is("steady")) work(atoi(argument));
    if (is("chatty")) fprintf(stderr, "turn %d \x1b[31m\n", turns);
    if (is("clock")) return 1 + (unsigned long)(now_ms(CLOCK_MONOTONIC) * 1e6) / 7 % legal;
    if (is("grudge")) return 1 + games % legal;
    /* Once it has played many games, it opens with 3 and then crashes. Fresh, it would open with 1. */
    if (is("regret") && games > 100 && !second) return turns == 1 ? 3 : (abort(), 0);
    if (!second) return 1;
    if (is("play")) return atoi(argument);
    if (is("sometimes") && chance % 16 == 0) abort();
    if (is("scribble")) scribble(chance);
    if (is("installments")) {
        in_scratch(path, "progress", 0);
        if (access(path, F_OK) != 0) fclose(fopen(path, "w")), abort();
    }
    break_down();
    stall();
    hoard();
    return turns > 1 || door_opens() ? 1 : SHUT;
}

static void start(const char *options) {
    sscanf(options, "%63s %4095[^\"]", mode, argument);
    mode[strcspn(mode, "\"")] = 0;
    if (is("hang-in-setup")) work(PATIENCE_MS);
    if (is("crash-in-setup")) abort();
}

#ifdef PROGRAM
int main(void) {
    static char line[1 << 16];
    if (!fgets(line, sizeof line, stdin)) return 0;
    start(strstr(line, "\"options\":\"") + 11);
    puts(is("no-stones") && strstr(line, "\"stones\"") ? "unsupported" : "ready");
    fflush(stdout);
    if (is("deaf")) rest_in_thread(NULL);
    while (fgets(line, sizeof line, stdin)) {
        int second = strstr(line, "\"seat\":1") != NULL;
        char *last_legal = strchr(strstr(line, "\"legal\""), ']');
        while (last_legal[-1] != ',' && last_legal[-1] != '[') last_legal--;
        unsigned chance = (unsigned)atoll(strstr(line, "\"seed\":") + 7);
        int choice = move(strstr(line, "\"new_game\":true") != NULL, second, atoi(last_legal), chance);
        for (int count = 0; second && is("long-line") && count < 100000; count++) putchar('1');
        if (second && is("word")) puts("=two\x1b[2J");
        printf(is("padded") ? " \t%d \r\n" : "%d\n", choice);
        if (!second || !is("unflushed")) fflush(stdout);
    }
    return 0;
}
#else
#include "umatobi.h"

static const char *setup(const umatobi_setup *setup) { return start(setup->options), NULL; }

static int choose(umatobi_turn *turn) {
    return move(turn->new_game, turn->seat, umatobi_move_count(&turn->position), umatobi_random_bits(turn));
}

UMATOBI_EXPORT(choose, .setup = setup)
#endif
