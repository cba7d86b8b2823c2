// Stands in for what only iOS has, so that the relay's Darwin half runs on Linux.
//
// The mach service is a Unix socket of that name, whose clients speak as the Linux relay's peers do.
// Like the real system it calls back on other threads and counts references, and like WebKit it
// lets no peer connect before the relay has answered an availability check.
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/un.h>

#include "../csrc/bytes.h"
#include "../csrc/darwin/services.h"

#define PLIST_KEY "ECF19A18-7AA6-4141-B4DC-A2E5123B2B5C"

static void spawn(void *(*run)(void *), void *argument) {
  pthread_t thread;
  assert(pthread_create(&thread, NULL, run, argument) == 0 && pthread_detach(thread) == 0);
}

// Blocks. Those of the relay capture only plain values, so their bytes are the whole of them.

// Defined in C, in a file that also has blocks, these crash clang 14.
__asm__(".comm _NSConcreteStackBlock, 256, 8; .comm _NSConcreteGlobalBlock, 256, 8");

static void *copy_block(const void *block) {
  const struct {
    void *isa;
    int flags, reserved;
    void *invoke;
    const struct { size_t reserved, size; } *descriptor;
  } *layout = block;
  return memcpy(malloc(layout->descriptor->size), block, layout->descriptor->size);
}

// A queue is a thread that reads its work from a list. No work at all ends it.

struct job {
  void (^work)(void);
  struct job *next;
};

struct dispatch_queue_s {
  pthread_mutex_t lock;
  sem_t waiting;
  struct job *first;
};

static void *drain(void *argument) {
  dispatch_queue_t queue = argument;
  for (bool more = true; more;) {
    sem_wait(&queue->waiting);
    pthread_mutex_lock(&queue->lock);
    struct job *job = queue->first;
    queue->first = job->next;
    pthread_mutex_unlock(&queue->lock);
    if ((more = job->work != NULL)) job->work();
    free((void *)job->work);
    free(job);
  }
  free(queue);
  return NULL;
}

dispatch_queue_t dispatch_queue_create(const char *label, void *attributes) {
  assert(label && !attributes);
  dispatch_queue_t queue = calloc(1, sizeof *queue);
  sem_init(&queue->waiting, 0, 0);
  spawn(drain, queue);
  return queue;
}

void dispatch_async(dispatch_queue_t queue, void (^work)(void)) {
  struct job *job = calloc(1, sizeof *job), **end = &queue->first;
  if (work) job->work = copy_block(work);
  pthread_mutex_lock(&queue->lock);
  while (*end) end = &(*end)->next;
  *end = job;
  sem_post(&queue->waiting);
  pthread_mutex_unlock(&queue->lock);
}

// Notifications.

static sem_t available, enabled;
static void (^on_check)(int);

uint32_t notify_post(const char *name) {
  if (strcmp(name, "com.apple.webinspectord.available") == 0) sem_post(&available);
  if (strcmp(name, "com.apple.webinspectord.enabled") == 0) sem_post(&enabled);
  return 0;
}

uint32_t notify_register_dispatch(const char *name, int *token, dispatch_queue_t queue, void (^handler)(int)) {
  assert(strcmp(name, "com.apple.webinspectord.availability_check") == 0 && queue);
  on_check = copy_block(handler);
  *token = 1;
  return 0;
}

static void await_announcement(void) {
  sem_wait(&available);
  sem_wait(&enabled);
}

// XPC objects. A dictionary has one entry at most.

struct xpc_type_s { char unique; };
const struct xpc_type_s _xpc_type_connection, _xpc_type_dictionary;
static const struct xpc_type_s data_type, error_type;

struct xpc_object_s {
  xpc_type_t type;
  _Atomic int references;
  const char *key;
  xpc_object_t value;
  void *data; // a connection's context too
  size_t size;
  void (*finalizer)(void *);
  int fd;
  bool is_listener;
  dispatch_queue_t events, sends;
  void (^handler)(xpc_object_t);
};

static xpc_object_t create(xpc_type_t type) {
  xpc_object_t object = calloc(1, sizeof *object);
  object->type = type;
  return xpc_retain(object);
}

xpc_type_t xpc_get_type(xpc_object_t object) { return object->type; }

xpc_object_t xpc_retain(xpc_object_t object) {
  object->references++;
  return object;
}

void xpc_release(xpc_object_t object) {
  if (--object->references > 0) return;
  if (object->value) xpc_release(object->value);
  if (object->finalizer) object->finalizer(object->data);
  if (object->sends) {
    dispatch_async(object->sends, NULL);
    close(object->fd);
  }
  free((void *)object->handler);
  free(object);
}

xpc_object_t xpc_dictionary_create(const char *const *keys, const xpc_object_t *values, size_t count) {
  assert(!keys && !values && !count);
  return create(XPC_TYPE_DICTIONARY);
}

xpc_object_t xpc_dictionary_get_value(xpc_object_t dictionary, const char *key) {
  assert(dictionary->type == XPC_TYPE_DICTIONARY);
  return dictionary->key && strcmp(dictionary->key, key) == 0 ? dictionary->value : NULL;
}

void xpc_dictionary_set_value(xpc_object_t dictionary, const char *key, xpc_object_t value) {
  assert(dictionary->type == XPC_TYPE_DICTIONARY && !dictionary->key);
  dictionary->key = key;
  dictionary->value = xpc_retain(value);
}

const void *xpc_dictionary_get_data(xpc_object_t dictionary, const char *key, size_t *size) {
  xpc_object_t value = xpc_dictionary_get_value(dictionary, key);
  if (!value || value->type != &data_type) return NULL;
  *size = value->size;
  return value->data;
}

void xpc_dictionary_set_data(xpc_object_t dictionary, const char *key, const void *data, size_t size) {
  xpc_object_t value = create(&data_type);
  value->data = memcpy(malloc(size), data, size);
  value->size = size;
  value->finalizer = free;
  xpc_dictionary_set_value(dictionary, key, value);
  xpc_release(value);
}

// Connections.

static _Atomic xpc_object_t browser; // the first peer; SpringBoard's stand-in asks it
static sem_t browser_answered;
static bool browser_opened;

void *xpc_connection_get_context(xpc_object_t connection) { return connection->data; }
void xpc_connection_set_context(xpc_object_t connection, void *context) { connection->data = context; }
void xpc_connection_set_finalizer_f(xpc_object_t connection, void (*run)(void *)) { connection->finalizer = run; }
void xpc_connection_cancel(xpc_object_t connection) { shutdown(connection->fd, SHUT_RDWR); }

void xpc_connection_set_event_handler(xpc_object_t connection, void (^handler)(xpc_object_t)) {
  connection->handler = copy_block(handler);
}

// Takes over a reference to event.
static void deliver(xpc_object_t connection, xpc_object_t event) {
  xpc_retain(connection);
  dispatch_async(connection->events, ^{
    connection->handler(event);
    xpc_release(event);
    xpc_release(connection);
  });
}

static void deliver_message(xpc_object_t peer, const uint8_t *data, size_t size) {
  xpc_object_t message = create(XPC_TYPE_DICTIONARY), envelope = create(XPC_TYPE_DICTIONARY);
  xpc_dictionary_set_data(envelope, PLIST_KEY, data, size);
  xpc_dictionary_set_value(message, "msgData", envelope);
  xpc_release(envelope);
  deliver(peer, message);
}

// Any process may look up the service, so each peer starts with messages of the wrong shapes.
static void deliver_nonsense(xpc_object_t peer) {
  xpc_object_t not_nested = create(XPC_TYPE_DICTIONARY), hollow = create(XPC_TYPE_DICTIONARY);
  xpc_object_t empty = create(XPC_TYPE_DICTIONARY);
  xpc_dictionary_set_data(not_nested, "msgData", "x", 1);
  xpc_dictionary_set_value(hollow, "msgData", empty);
  deliver(peer, not_nested);
  deliver(peer, hollow);
  deliver(peer, empty);
}

static void *read_peer(void *argument) {
  xpc_object_t peer = argument;
  deliver_nonsense(peer);
  for (uint8_t head[5]; recv(peer->fd, head, sizeof head, MSG_WAITALL) == sizeof head;) {
    size_t size = get_u32(head) - 1;
    uint8_t *data = malloc(size);
    bool whole = size == 0 || recv(peer->fd, data, size, MSG_WAITALL) == (ssize_t)size;
    if (whole && head[4] == 0) deliver_message(peer, data, size);
    if (whole && head[4] == 1) {
      browser_opened = bytes_are((struct bytes){data, size}, "ok");
      sem_post(&browser_answered);
    }
    free(data);
  }
  deliver(peer, create(&error_type));
  xpc_release(peer);
  return NULL;
}

static void *accept_peers(void *argument) {
  xpc_object_t listener = argument;
  await_announcement();
  for (int fd; (fd = accept(listener->fd, NULL, NULL)) >= 0;) {
    dispatch_async(listener->events, ^{ on_check(1); });
    await_announcement();
    xpc_object_t peer = create(XPC_TYPE_CONNECTION);
    peer->fd = fd;
    peer->events = listener->events;
    peer->sends = dispatch_queue_create("sends", NULL);
    if (!browser) browser = xpc_retain(peer);
    deliver(listener, peer);
  }
  return NULL;
}

void xpc_connection_resume(xpc_object_t connection) {
  assert(connection->handler);
  spawn(connection->is_listener ? accept_peers : read_peer, xpc_retain(connection));
}

xpc_object_t xpc_connection_create_mach_service(const char *name, dispatch_queue_t queue, uint64_t flags) {
  xpc_object_t listener = create(XPC_TYPE_CONNECTION);
  listener->is_listener = flags == 1;
  listener->events = queue;
  listener->fd = socket(AF_UNIX, SOCK_STREAM, 0);
  struct sockaddr_un address = {.sun_family = AF_UNIX};
  strncpy(address.sun_path, name, sizeof address.sun_path - 1);
  assert(bind(listener->fd, (struct sockaddr *)&address, sizeof address) == 0 && listen(listener->fd, 64) == 0);
  return listener;
}

static void write_frame(xpc_object_t peer, uint8_t kind, const void *data, size_t size) {
  uint8_t head[5] = {[4] = kind};
  put_u32(head, (uint32_t)size + 1);
  if (send(peer->fd, head, sizeof head, 0) > 0) send(peer->fd, data, size, 0);
}

void xpc_connection_send_message(xpc_object_t peer, xpc_object_t message) {
  xpc_retain(peer);
  xpc_retain(message);
  dispatch_async(peer->sends, ^{
    size_t size;
    const void *data = xpc_dictionary_get_data(xpc_dictionary_get_value(message, "msgData"), PLIST_KEY, &size);
    assert(data);
    write_frame(peer, 0, data, size);
    xpc_release(message);
    xpc_release(peer);
  });
}

void xpc_connection_send_barrier(xpc_object_t peer, void (^barrier)(void)) { dispatch_async(peer->sends, barrier); }

// CoreFoundation and SpringBoard. The linker's --wrap sends dlopen and dlsym here.

CFURLRef CFURLCreateWithBytes(const void *allocator, const uint8_t *bytes, long size, uint32_t encoding, CFURLRef base) {
  assert(!allocator && !base && encoding == 0x08000100);
  return memcpy(calloc(1, (size_t)size + 1), bytes, (size_t)size);
}

void CFRelease(const void *object) {
  assert(object);
  free((void *)object);
}

static uint8_t open_and_unlock(CFURLRef url, char unlock) {
  assert(unlock == 1);
  xpc_object_t peer = browser;
  char *copy = strdup((const char *)url); // the answer may come before the write has returned
  dispatch_async(peer->sends, ^{
    write_frame(peer, 1, copy, strlen(copy));
    free(copy);
  });
  sem_wait(&browser_answered);
  return browser_opened;
}

void *__real_dlsym(void *library, const char *name);

void *__wrap_dlopen(const char *path, int mode) {
  const char *framework = "/System/Library/PrivateFrameworks/SpringBoardServices.framework/SpringBoardServices";
  return strcmp(path, framework) == 0 && mode == RTLD_NOW ? &browser_opened : NULL;
}

// The sanitizers call this before they are ready to check anything.
__attribute__((no_sanitize("address"))) void *__wrap_dlsym(void *library, const char *name) {
  if (library != &browser_opened) return __real_dlsym(library, name);
  return strcmp(name, "SBSOpenSensitiveURLAndUnlock") == 0 ? (void *)open_and_unlock : NULL;
}

__attribute__((constructor)) static void set_up(void) {
  sem_init(&available, 0, 0);
  sem_init(&enabled, 0, 0);
  sem_init(&browser_answered, 0, 0);
}
