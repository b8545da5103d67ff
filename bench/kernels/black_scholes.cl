// The OpenCL twin of black_scholes.cu.
// The normal distribution function, by formula 26.2.17 of Abramowitz and Stegun.
float normal_cdf(float x) {
  float t = 1.0f / (1.0f + 0.2316419f * fabs(x));
  float series = t * (0.31938153f +
                      t * (-0.35656378f + t * (1.7814779f + t * (-1.8212559f + t * 1.3302744f))));
  float tail = 0.39894228f * exp(-0.5f * x * x) * series;
  return x > 0 ? 1.0f - tail : tail;
}

kernel void black_scholes(int n, float rate, float volatility, global const float *prices,
                          global const float *strikes, global const float *years,
                          global float *calls, global float *puts) {
  int i = get_global_id(0);
  if (i >= n) return;
  float price = prices[i], strike = strikes[i], term = years[i];
  float spread = volatility * sqrt(term);
  float d1 = (log(price / strike) + (rate + 0.5f * volatility * volatility) * term) / spread;
  float n1 = normal_cdf(d1), n2 = normal_cdf(d1 - spread);
  float discounted = strike * exp(-rate * term);
  calls[i] = price * n1 - discounted * n2;
  puts[i] = discounted * (1.0f - n2) - price * (1.0f - n1);
}
