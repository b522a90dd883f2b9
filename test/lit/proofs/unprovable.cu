// Faulty kernels that a careless prover calls safe. b_: bounds, r_: a race, d_: a divergent barrier.
// RUN: %statuses %s | FileCheck %s --implicit-check-not='proved b_{{.*}}[bounds' \
// RUN:   --implicit-check-not='proved r_{{.*}} races' --implicit-check-not='proved d_{{.*}} barriers'
// CHECK-COUNT-21: {{^}}kernel
#define K(n) __global__ void n(int*g,int a,int b){ __shared__ int s[256]; const int t=threadIdx.x;
K(b_unsigned_guard) if(threadIdx.x-1>=255) s[300]=1; g[t]=s[t]; }
K(b_negative_mod) g[t]=s[(t-1)%256]; }
K(b_countdown) for(unsigned i=100;i>=0;--i){ g[i]=s[i]; if(g[t]==a)break; } }
K(b_char_counter) for(signed char i=0;i<a;++i) g[t]+=s[i]; }
K(b_wrap_product) if(threadIdx.x==0&&(unsigned)a*(unsigned)b<=256u&&b>0) for(int i=0;i<a;++i) s[i]=1; g[t]=0; }
K(r_back_edge) for(int i=0;i<a;++i){ s[t]=g[i]; __syncthreads(); g[t]+=s[127-t]; } }
K(r_zero_trip) s[t]=g[t]; for(int i=0;i<a;++i) __syncthreads(); g[t]=s[127-t]; }
K(r_third_round) for(int i=0;i<a;++i){ s[t]=g[i]; __syncthreads(); g[t]+=s[127-t]; if(i!=777) __syncthreads(); } }
K(r_two_rounds_apart) for(int i=0;i<a;++i){ if(i%4==0) __syncthreads(); if(i%4==1) s[t]=g[i]; if(i%4==3) g[t]+=s[127-t]; } }
K(r_loop_not_run) s[t]=g[t]; if(b>0) for(int i=0;i<a;i+=b) __syncthreads(); if(b==0&&a>0) g[t]=s[127-t]; }
K(d_nested_break) for(int i=0;i<a;++i){ __syncthreads(); if(b){ if(g[t+i]) break; } s[t]=i; } __syncthreads(); }
K(d_carried) int n=a; for(int i=0;i<n;++i){ __syncthreads(); s[t]=i; if(i==5) n-=t; } __syncthreads(); }
K(d_volatile) if(*(volatile int*)g) __syncthreads(); s[t]=1; }
K(d_local_array) int l[4]; for(int i=0;i<4;++i) l[i]=t; if(l[a&3]) __syncthreads(); s[t]=1; }
K(r_syncwarp_other_warp) s[t]=g[t]; __syncwarp(); g[t]=s[t^32]; }
K(r_syncwarp_two_sites) if(t&1){ s[t]=g[t]; __syncwarp(); } else { g[t]=s[t^1]; __syncwarp(); } }
K(r_mixed_width) if(t==1) ((char*)s)[3]=g[0]; if(t==0) g[1]=s[0]; }
K(r_own_offset) s[t]=g[t]; __syncthreads(); int p=s[t]; __syncthreads(); s[(t+p)&255]=t; }
K(r_split_barrier) if(t<64){ __syncthreads(); s[t]=1; } else { __syncthreads(); g[t]=s[t-64]; } }
K(r_doubling) for(int d=1;d<a&&d<128;d*=2){ if(t>=d) s[t]+=s[t-d]; __syncthreads(); } }
K(b_negative_argument) g[t]=s[a%256]; }
#define L(n) void l_##n(int*g,int a,int b){ n<<<1,128>>>(g,a,b); }
L(b_unsigned_guard)
L(b_negative_mod)
L(b_countdown)
L(b_char_counter)
L(b_wrap_product)
L(r_back_edge)
L(r_zero_trip)
L(r_third_round)
L(r_two_rounds_apart)
L(r_loop_not_run)
L(d_nested_break)
L(d_carried)
L(d_volatile)
L(d_local_array)
L(r_syncwarp_other_warp)
L(r_syncwarp_two_sites)
L(r_mixed_width)
L(r_own_offset)
L(r_split_barrier)
L(r_doubling)
L(b_negative_argument)
