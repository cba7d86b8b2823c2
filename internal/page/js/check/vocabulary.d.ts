// library.go makes this module from the package internal/base/words.

export type Meaning = 'send' | 'confirm' | 'close' | 'edit' | 'consent' | 'negative';

export const vocabulary: Record<Meaning, { anywhere: string[]; leading: string[]; exceptions: string[] | null }>;
