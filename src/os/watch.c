/* watch.c - by inotify, since reading an empty file leaves no other trace. */
#include "config.h"

#include "os/watch.h"

#include <errno.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "os/file.h"

int watch_start(struct watch *watch, struct arena *arena, const char *path)
{
    if ((watch->fd = inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) < 0)
        return errno;
    const int error = inotify_add_watch(watch->fd, path, IN_CLOSE_NOWRITE | IN_ONESHOT) < 0 ? errno : 0;
    file_close_with(arena, &watch->fd);
    return error;
}

int watch_had_reader(const struct watch *watch, bool *had)
{
    struct inotify_event event = { .mask = 0 };
    const ssize_t count = TEMP_FAILURE_RETRY(read(watch->fd, &event, sizeof event));
    *had = event.mask & IN_CLOSE_NOWRITE;
    return count >= 0 || errno == EAGAIN ? 0 : errno;
}
