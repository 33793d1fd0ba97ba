// default races+uninit
typedef struct {
    char tag;
    float weights[3];
} Node;

kernel void lvalues(global Node* nodes, global float4* colours, int n) {
    int own[4] = {0};
    own[2] = n;
    own[n]++;
    nodes->weights[n] += 2.0f * n;
    nodes[1] = nodes[0];
    colours[n].zx = 1.0f;
}
