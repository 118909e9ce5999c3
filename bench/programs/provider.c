/* Prints the file that this process takes its malloc from. Uses dladdr. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>

int main(void) {
    Dl_info info;
    if (!dladdr(dlsym(RTLD_DEFAULT, "malloc"), &info))
        return 1;
    puts(info.dli_fname);
    return 0;
}
