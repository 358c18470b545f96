"""The daemons, which alone may use server/runtime."""

RUNTIME_USERS = [
    "//client/gateway:__pkg__",
    "//client/s3:__pkg__",
    "//client/unity:__pkg__",
    "//server:__subpackages__",
    "//tests:__subpackages__",
]
