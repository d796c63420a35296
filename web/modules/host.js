// `cargo book` answers with another module in this one's place.
export const IS_SERVED = false;
