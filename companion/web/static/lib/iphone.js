/** An iPhone or iPad, where every browser is WebKit. An iPad calls itself a Mac, but no Mac has a touch screen. */
export const isIphone = /iPhone|iPad|Macintosh/.test(navigator.userAgent) && navigator.maxTouchPoints > 0;
