# Debian's compiler, against the old glibc of conda-forge's sysroots in the folder $SYSROOTS.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_C_COMPILER ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu-gcc)
set(CMAKE_SYSROOT "$ENV{SYSROOTS}/${CMAKE_SYSTEM_PROCESSOR}-conda-linux-gnu/sysroot")
# That compiler looks in Debian's own folders before those of a sysroot.
set(CMAKE_C_FLAGS_INIT "-isystem \"${CMAKE_SYSROOT}/usr/include\" \"-B${CMAKE_SYSROOT}/usr/lib64\"")
