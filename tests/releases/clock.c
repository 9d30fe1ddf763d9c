// Moves the time of day by OFFSET seconds in a program that loads this through LD_PRELOAD.
//
// libfaketime will not do. It gives the real time to a signal handler that interrupts a wait, so
// Postgres finds every timeout overdue and drops the daemon's connection.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/time.h>
#include <time.h>

static int (*real)(clockid_t, struct timespec *);

// It runs at loading, because a signal handler may not call dlsym.
__attribute__((constructor)) static void find_real(void) {
    real = dlsym(RTLD_NEXT, "clock_gettime");
}

int clock_gettime(clockid_t clock, struct timespec *now) {
    // Another library's constructor may ask first.
    if (!real) find_real();
    int failed = real(clock, now);
    if (!failed && (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE)) {
        now->tv_sec += OFFSET;
    }
    return failed;
}

int gettimeofday(struct timeval *restrict out, void *restrict zone) {
    (void)zone;
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now)) return -1;
    TIMESPEC_TO_TIMEVAL(out, &now);
    return 0;
}

time_t time(time_t *out) {
    struct timespec now;
    if (clock_gettime(CLOCK_REALTIME, &now)) return -1;
    if (out) *out = now.tv_sec;
    return now.tv_sec;
}
