// Firmware for QEMU's virt machine that prints the lines which iOS is reported to print, draws on ramfb and reads the
// virtio keyboard. Home counts its presses in RAM, says the count and shows it as the picture's blue. Lock panics.
// Volume down kills touch. With "hold" among the boot arguments, each phase waits for volume up.
typedef unsigned char u8;
typedef unsigned short u16;
typedef unsigned u32;
typedef unsigned long u64;

#define AT(type, address) (*(volatile type *)(u64)(address))

enum { GIC = 0x08000000, REDISTRIBUTOR = 0x080a0000, UART = 0x09000000, FW_CFG = 0x09020000, VIRTIO = 0x0a000000 };
enum { RAM = 0x40000000, QUEUE = 0x40200000, FRAME = 0x41000000 };
#define PAYLOAD 0xF0000000ul
enum { WIDTH = 1130, HEIGHT = 2440, SLOTS = 64 }; // the picture is larger than the phone
enum { KEY_RETURN = 28, KEY_H = 35, KEY_L = 38, KEY_SHIFT = 42, KEY_F12 = 88, KEY_UP = 103, KEY_DOWN = 108 };

__asm__(".section .start, \"ax\"; .globl _start; _start: mov x0, #0x40100000; mov sp, x0; b run; .text");

static void say(const volatile char *text) {
    while (*text) AT(u8, UART) = (u8)*text++;
}

static int starts_with(const volatile char *text, const char *start) {
    while (*start)
        if (*text++ != *start++) return 0;
    return 1;
}

static int has_boot_argument(const char *word) {
    for (u64 at = PAYLOAD; AT(char, at); at++)
        if (starts_with(&AT(char, at), word)) return 1;
    return 0;
}

static u32 read_config(int bytes) {
    u32 value = 0;
    while (bytes--) value = value << 8 | AT(u8, FW_CFG);
    return value;
}

static u32 find_ramfb(void) {
    AT(u16, FW_CFG + 8) = __builtin_bswap16(0x19); // the list of files
    for (read_config(4);;) {
        char name[56];
        read_config(4);
        u32 key = read_config(4) >> 16;
        for (u64 i = 0; i < sizeof name; i++) name[i] = (char)read_config(1);
        if (starts_with(name, "etc/ramfb")) return key;
    }
}

static void start_display(void) {
    const u32 mode = QUEUE - 0x100, request = QUEUE - 0x80;
    const u32 words[] = {0, FRAME, 0x34325258 /* XRGB */, 0, WIDTH, HEIGHT, 4 * WIDTH};
    for (u32 i = 0; i < 7; i++) AT(u32, mode + 4 * i) = __builtin_bswap32(words[i]);
    AT(u32, request) = __builtin_bswap32(find_ramfb() << 16 | 0x18); // select and write
    AT(u32, request + 4) = __builtin_bswap32(sizeof words);
    AT(u64, request + 8) = __builtin_bswap64(mode);
    AT(u64, FW_CFG + 16) = __builtin_bswap64(request);
}

// The phone's last row. Red is x, so that a test can tell where a pixel came from.
static void draw(u32 blue) {
    for (u32 x = 0; x < WIDTH; x++) AT(u32, FRAME + 4 * (2435 * WIDTH + x)) = (x & 255) << 16 | blue;
}

struct keyboard {
    u32 device;
    u16 taken;
};
enum { AVAILABLE = QUEUE + 0x1000, USED = QUEUE + 0x2000, EVENTS = QUEUE + 0x3000 };

// Lets the device wake the processor, which otherwise sleeps.
static void enable_interrupt(u32 number) {
    AT(u32, GIC) = 0x12;
    AT(u32, REDISTRIBUTOR + 0x14) = 0;
    AT(u32, GIC + 0x80 + number / 32 * 4) = ~0u;
    AT(u32, GIC + 0x100 + number / 32 * 4) = 1u << number % 32;
    __asm__ volatile("msr icc_pmr_el1, %0; msr icc_igrpen1_el1, %1" : : "r"(0xfful), "r"(1ul));
}

static struct keyboard start_keyboard(void) {
    u32 device = VIRTIO;
    for (;; device += 0x200) {
        if (AT(u32, device + 8) != 18) continue; // not an input device
        AT(u8, device + 0x100) = 1;              // ask for its name
        if (starts_with(&AT(char, device + 0x108), "QEMU Virtio Keyboard")) break;
    }
    for (u32 i = 0; i < SLOTS; i++) {
        AT(u64, QUEUE + 16 * i) = EVENTS + 8 * i;
        AT(u64, QUEUE + 16 * i + 8) = 2ul << 32 | 8; // 8 bytes that the device writes
        AT(u16, AVAILABLE + 4 + 2 * i) = (u16)i;
    }
    AT(u16, AVAILABLE + 2) = SLOTS;
    static const u32 steps[][2] = {{0x70, 3},     {0x24, 1},         {0x20, 1},    {0x70, 11}, {0x30, 0}, {0x38, SLOTS},
                                   {0x80, QUEUE}, {0x90, AVAILABLE}, {0xa0, USED}, {0x44, 1},  {0x70, 15}};
    for (u64 i = 0; i < sizeof steps / sizeof *steps; i++) AT(u32, device + steps[i][0]) = steps[i][1];
    enable_interrupt(48 + (device - VIRTIO) / 0x200);
    return (struct keyboard){device, 0};
}

// Returns a key that went down, or the negative of one that came up.
static int next_key(struct keyboard *k) {
    for (;;) {
        AT(u32, k->device + 0x64) = 3;
        __asm__ volatile("dsb sy");
        if (AT(u16, USED + 2) == k->taken) {
            __asm__ volatile("wfi");
            continue;
        }
        u64 event = AT(u64, EVENTS + 8 * (k->taken++ % SLOTS));
        AT(u16, AVAILABLE + 2) = (u16)(k->taken + SLOTS);
        if ((u16)event == 1) return event >> 32 ? (u16)(event >> 16) : -(u16)(event >> 16);
    }
}

// Only names that begin with a capital are running.
static void answer_about_process(struct keyboard *k) {
    static const char plain[] = "??1234567890-???qwertyuiop????asdfghjkl?????zxcvbnm?.";
    char name[80];
    int length = 0, shift = 0;
    for (int key; (key = next_key(k)) != KEY_RETURN;) {
        if (key == KEY_SHIFT || key == -KEY_SHIFT) shift = key > 0;
        else if (key > 0 && key < (int)sizeof plain) name[length++] = !shift ? plain[key] : plain[key] == '-' ? '_' : plain[key] - 32;
    }
    name[length] = 0;
    int running = name[0] >= 'A' && name[0] <= 'Z';
    say(running ? "ustacks: " : "ustacks: no process called ");
    say(name);
    say(running ? "[41] 7 threads\r\n" : "\r\n");
}

void run(void) {
    static const char *const phases[] = {
        "\xff Security policy loaded: tiny\r\n",
        "launchd: Successfully spawned tiny[2]\r\n",
        "backboardd: Bootstrap system shells ready\r\n",
        "screen owner is now pid:41 (com.apple.springboard)\r\nSecurity policy loaded: again\r\n",
    };
    start_display();
    draw(0);
    struct keyboard keyboard = start_keyboard();
    say("tiny: memory starts with ");
    say(&AT(char, RAM + 0x400000));
    say("\r\ntiny: boot-args ");
    say(&AT(char, PAYLOAD));
    say("\r\n");
    for (int i = 0; i < 4; i++) {
        while (has_boot_argument("hold") && next_key(&keyboard) != KEY_UP) {}
        if (i != 1 || !has_boot_argument("quiet")) say(phases[i]);
    }
    for (u32 presses = 0;;) {
        switch (next_key(&keyboard)) {
        case KEY_H:
            draw(++presses);
            say("tiny: home ");
            AT(u8, UART) = (u8)('0' + presses);
            say("\r\n");
            break;
        case KEY_L: say("panic(cpu 0 caller 0x1): locked\r\n"); break;
        case KEY_DOWN: say("backboardd: ignoring digitizer event for display 1\r\n"); break;
        case KEY_F12: answer_about_process(&keyboard); break;
        }
    }
}
