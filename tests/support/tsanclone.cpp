// QProcess starts a child that shares this process's memory until its exec. ThreadSanitizer takes that for a
// fork, and stops seeing locks in the parent. A child with a copy of the memory does the same job.

#ifdef __SANITIZE_THREAD__

#include <linux/sched.h>

extern "C" {

int __interceptor_clone(int (*start)(void *), void *stack, int flags, void *argument, int *pidfd);

[[gnu::visibility("default")]] int clone(int (*start)(void *), void *stack, int flags, void *argument,
                                         int *pidfd)
{
    return __interceptor_clone(start, stack, flags & ~CLONE_VM, argument, pidfd);
}
}

#endif
